// Prints all that a game can depend on, as Markdown. It reads the built bundle and its declarations.
import { readFileSync } from 'node:fs';
import ts from 'typescript';
import * as bundle from '../dist/instanced-physics.mjs';
import { defaultOf, readAttributes } from './attributes.mjs';

const INTRODUCTION = `# API report

All that a game can depend on. \`npm run api\` writes this page from the build, and a test fails when the two differ.
A line that changes or goes here can break a game. Ranges are those of the Editor's sliders.`;

const text = readFileSync(new URL('../dist/instanced-physics.d.mts', import.meta.url), 'utf8');
const source = ts.createSourceFile('types.d.mts', text, ts.ScriptTarget.Latest, true);
const printer = ts.createPrinter({ removeComments: true, newLine: ts.NewLineKind.LineFeed });
const exported = source.statements.filter(ts.isExportDeclaration)
    .flatMap(({ exportClause }) => exportClause.elements.map(({ name }) => name.text));

const nameOf = node => node.name?.text;
const code = value => (value ? `\`${value}\`` : '');
const row = cells => `| ${cells.join(' | ')} |`;

function table(header, rows) {
    return rows.length > 0 && [row(header), `${'|---'.repeat(header.length)}|`, ...rows.map(row)].join('\n');
}

function listing(declarations) {
    const print = node => printer.printNode(ts.EmitHint.Unspecified, node, source).replace(/^declare /, '');
    return ['```ts', declarations.map(print).join('\n\n'), '```'].join('\n');
}

function attributeTable(attributes) {
    return table(['Attribute', 'In the Editor', 'Default', 'Values'], attributes.map((attribute) => {
        const { name, type, assetType, array, values, min, max } = attribute;
        const kind = `${assetType ? `${assetType} ` : ''}${type}${array ? ' list' : ''}`;
        const allowed = values?.map(value => `'${value}'`).join(', ') ?? (max === undefined ? '' : `${min} to ${max}`);
        return [code(name), kind, defaultOf(attribute), allowed];
    }));
}

/** The comment of an `EVENT_` constant starts with the event's arguments. */
function eventTable({ members }, Type) {
    const constants = members.filter(member => nameOf(member)?.startsWith('EVENT_'));
    return table(['Event', 'Constant', 'Arguments'], constants.map((member) => {
        const [parameters] = member.getFullText().match(/`\(.*?\)`/);
        return [code(Type[nameOf(member)]), code(nameOf(member)), parameters];
    }));
}

function describeValue(declaration, attributes) {
    const name = nameOf(declaration);
    const Type = bundle[name];
    const { scriptName } = Type;
    if (!scriptName) return [`## ${name}`, listing([declaration])];
    return [
        `## ${name}`, `Script name: ${code(scriptName)}`, attributeTable(attributes[scriptName]),
        eventTable(declaration, Type), listing([declaration])
    ];
}

const attributes = await readAttributes();
const declarations = source.statements.filter(nameOf).sort((a, b) => (nameOf(a) < nameOf(b) ? -1 : 1));
const types = declarations.filter(each => !(nameOf(each) in bundle));
const blocks = [
    INTRODUCTION,
    ...Object.keys(bundle).flatMap(name => describeValue(declarations.find(each => nameOf(each) === name), attributes)),
    '## Exported types',
    listing(types.filter(each => exported.includes(nameOf(each)))),
    '## Other types',
    'These cannot be imported, so their names may change. Their shapes may not.',
    listing(types.filter(each => !exported.includes(nameOf(each))))
];
console.log(blocks.filter(Boolean).join('\n\n'));
