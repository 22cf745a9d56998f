import { readFileSync } from 'node:fs';

/** Layers that may not import a script type know it by an interface. Games get the script type itself. */
const STAND_INS = { InstanceOwner: 'InstancedPhysicsActor', Destructible: 'DestructibleComponent' };

const COMMENT = String.raw`(?:/\*\*(?:(?!\*/)[^])*\*/\s*)?`;
const EDITOR_TAG =
    /^ *\* @(attribute|type|title|resource|range|precision|step|visibleif)\b.*\n|^\/\*\* @interface \*\/\n/gm;

/** A drop-down's object is for the Editor's parser alone, and leaves the union of its values. */
function withUnions(code) {
    const dropDown = new RegExp(String.raw`^${COMMENT}declare const (\w+): \{([^}]*)\};\ntype \1 = .*`, 'gm');
    return code.replace(dropDown, (_, name, members) => `type ${name} = ${members.match(/"[^"]*"/g).join(' | ')};`);
}

function withoutStandIns(code) {
    for (const [name, script] of Object.entries(STAND_INS)) {
        code = code.replace(new RegExp(String.raw`^${COMMENT}interface ${name} [^]*?^}\n`, 'm'), '')
            .replace(new RegExp(String.raw`\b${name}\b`, 'g'), script);
    }
    return code;
}

/** A private constructor stays, since it forbids `new`. A script's own says nothing that `Script` does not. */
function withoutInternals(code) {
    const member = new RegExp(String.raw`^ +${COMMENT}(private [\w ]+|constructor\(args: \{[^}]*\}\));\n`, 'gm');
    return code.replace(member, '').replace(EDITOR_TAG, '');
}

/** What the bundle does not export must not look like a value. */
function withHonestExports(code, values) {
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
            const [chunk] = Object.values(bundle), entry = readFileSync(chunk.facadeModuleId, 'utf8');
            const values = [...entry.matchAll(/^export \{ (.*) \}/gm)].flatMap(([, names]) => names.split(', '));
            chunk.code = withHonestExports(withoutInternals(withoutStandIns(withUnions(chunk.code))), values);
        }
    };
}
