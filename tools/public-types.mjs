import { readFileSync } from 'node:fs';

/** Code in src/ may not import a script class, so it uses an interface. Games get the class in its place. */
const SCRIPT_INTERFACES = {
    InstanceOwner: 'InstancedPhysicsActor', Destructible: 'DestructibleComponent', FlockScript: 'FlockManager'
};

const COMMENT = String.raw`(?:/\*\*(?:(?!\*/)[^])*\*/\s*)?`;
const EDITOR_TAG =
    /^ *\* @(attribute|type|title|resource|range|precision|step|visibleif)\b.*\n|^\/\*\* @interface \*\/\n/gm;

/** Replaces each drop-down's object, which only the Editor's parser needs, with the union of its values. */
function withUnions(code) {
    const dropDown = new RegExp(String.raw`^${COMMENT}declare const (\w+): \{([^}]*)\};\ntype \1 = .*`, 'gm');
    return code.replace(dropDown, (_, name, members) => `type ${name} = ${members.match(/"[^"]*"/g).join(' | ')};`);
}

function withScriptTypes(code) {
    for (const [name, script] of Object.entries(SCRIPT_INTERFACES)) {
        code = code.replace(new RegExp(String.raw`^${COMMENT}interface ${name} [^]*?^}\n`, 'm'), '')
            .replace(new RegExp(String.raw`\b${name}\b`, 'g'), script);
    }
    return code;
}

/**
 * Removes private members, Editor tags, and scripts' constructors, which only repeat that of `Script`. A private
 * constructor stays, since it forbids `new`.
 */
function withoutInternals(code) {
    const internal = String.raw`#private|private [\w ]+|constructor\(args: \{[^}]*\}\)`;
    const member = new RegExp(String.raw`^ +${COMMENT}(${internal});\n`, 'gm');
    return code.replace(member, '').replace(EDITOR_TAG, '');
}

/** Exports as values only what the bundle really exports. Any other class becomes an interface. */
function withTypeOnlyExports(code, values) {
    const lists = /^export (?:type )?\{ (.*) \};\n/gm;
    const types = [...code.matchAll(lists)].flatMap(([, names]) => names.split(', '))
        .filter(name => !values.includes(name));
    const declarations = code.replace(lists, '')
        .replace(/^declare class (\w+)/gm, (whole, name) => (values.includes(name) ? whole : `interface ${name}`));
    return `${declarations}export { ${values.join(', ')} };\nexport type { ${types.sort().join(', ')} };\n`;
}

/** A rollup plugin that cuts the bundled declarations down to what a game can use. */
export function publicTypes() {
    return {
        name: 'public-types',
        generateBundle(_options, bundle) {
            const [chunk] = Object.values(bundle);
            const entry = readFileSync(chunk.facadeModuleId, 'utf8');
            const values = [...entry.matchAll(/^export \{ (.*) \}/gm)].flatMap(([, names]) => names.split(', '));
            let code = withUnions(chunk.code);
            code = withScriptTypes(code);
            code = withoutInternals(code);
            chunk.code = withTypeOnlyExports(code, values);
        }
    };
}
