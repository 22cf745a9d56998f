/** The fields that a constructor sets in statements of its own, and so always. */
function assignedFieldsOf(members) {
    const statements = members.find(({ kind }) => kind === 'constructor')?.value.body.body ?? [];
    const assignments = statements.map(({ expression }) => expression).filter(each => each?.operator === '=');
    const targets = assignments.map(({ left }) => left).filter(({ object }) => object?.type === 'ThisExpression');
    return targets.map(({ property }) => property.name);
}

function emptyFieldsOf(statement) {
    const { type, body } = statement.declaration ?? statement;
    if (type !== 'ClassDeclaration') return [];
    const assigned = assignedFieldsOf(body.body);
    return body.body.filter(({ key, value }) => !value && key.type === 'Identifier' && assigned.includes(key.name));
}

/**
 * A rollup plugin that drops the empty declaration of each field that a constructor sets, which no minifier may
 * remove. A field that has a comment stays, as the comment would otherwise pass to the next.
 */
export function dropEmptyFields() {
    return {
        name: 'drop-empty-fields',
        transform(code) {
            return this.parse(code).body.flatMap(emptyFieldsOf).reduceRight((rest, { start, end }) => {
                const before = rest.slice(0, start).trimEnd();
                return before.endsWith('*/') ? rest : before + rest.slice(end);
            }, code);
        }
    };
}
