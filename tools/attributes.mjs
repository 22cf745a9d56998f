import { parseBundle } from './parse-bundle.mjs';

function flatten(attribute, prefix = '') {
    const name = prefix + attribute.name;
    const self = { ...attribute, name, values: attribute.enum?.flatMap(Object.values) };
    const fields = attribute.schema ?? [];
    return [self, ...fields.flatMap(field => flatten(field, attribute.array ? `${name}[].` : `${name}.`))];
}

/**
 * The built bundle's attributes as the Editor parses them, by script name. A group is followed by its fields, with
 * names such as `grid.rows` and `loot[].weight`.
 */
export async function readAttributes() {
    const { scripts } = await parseBundle();
    return Object.fromEntries(Object.entries(scripts).map(([scriptName, { attributes }]) => (
        [scriptName, Object.values(attributes).flatMap(attribute => flatten(attribute))]
    )));
}

/** An attribute's default as the manual and the API report write it, without backticks. A group has no default. */
export function defaultOf({ array, schema, default: value }) {
    if (array || value === '') return 'empty';
    if (schema) return '';
    if (Array.isArray(value)) return `(${value.join(', ')})`;
    return typeof value === 'string' ? `'${value}'` : String(value ?? 'none');
}
