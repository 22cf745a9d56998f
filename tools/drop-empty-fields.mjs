/** The fields that a constructor sets from its parameters of the same names. */
function parameterFieldsOf(members) {
    const statements = members.find(({ kind }) => kind === 'constructor')?.value.body.body ?? [];
    const assignments = statements.map(({ expression }) => expression).filter(each => each?.operator === '=');
    return assignments.filter(({ left, right }) => left.object?.type === 'ThisExpression' && right.name &&
        right.name === left.property.name).map(({ right }) => right.name);
}

function emptyFieldsOf(statement) {
    const { type, body } = statement.declaration ?? statement;
    if (type !== 'ClassDeclaration') return [];
    const assigned = parameterFieldsOf(body.body);
    return body.body.filter(({ key, value }) => !value && key.type === 'Identifier' && assigned.includes(key.name));
}

/**
 * A rollup plugin that drops the empty field which TypeScript declares for each parameter property, and which no
 * minifier may remove. A field that has a comment stays, as the comment would otherwise pass to the next.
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
