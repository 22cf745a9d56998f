const OPERATIONS = { '+': (a, b) => a + b, '-': (a, b) => a - b, '*': (a, b) => a * b, '/': (a, b) => a / b };
/** A number that takes more characters is cheaper to name. */
const MAX_LENGTH = 6;

/** NaN unless the expression is arithmetic on numbers and on the constants that are known. */
function evaluate(node, known) {
    if (node?.type === 'Literal' && typeof node.value === 'number') return node.value;
    if (node?.type === 'Identifier') return known.get(node.name) ?? NaN;
    if (node?.type === 'UnaryExpression' && node.operator === '-') return -evaluate(node.argument, known);
    const operation = node?.type === 'BinaryExpression' && OPERATIONS[node.operator];
    return operation ? operation(evaluate(node.left, known), evaluate(node.right, known)) : NaN;
}

/** The top-level constants with short values, by name. */
function findConstants(program) {
    const known = new Map();
    for (const { id, init } of program.body.flatMap(each => (each.kind === 'const' ? each.declarations : []))) {
        const value = evaluate(init, known);
        if (Number.isFinite(value) && String(value).length <= MAX_LENGTH) known.set(id.name, value);
    }
    return known;
}

/** Calls `visit(identifier, isBinding)` for each variable's name. One in a shorthand property counts as a binding. */
function forEachVariable(node, visit, isBinding = false) {
    if (node?.type === 'Identifier') return visit(node, isBinding);
    for (const [key, child] of Object.entries(node ?? {})) {
        const isMemberName = (key === 'key' || key === 'property') && !node.computed;
        if (typeof child !== 'object' || isMemberName) continue;
        const binds = key === 'id' || key === 'params' || key === 'param' || !!node.shorthand;
        forEachVariable(child, visit, node.type === 'AssignmentPattern' ? key === 'left' : isBinding || binds);
    }
}

/**
 * A rollup plugin that writes each numeric constant where it is used, with its name in a comment, as TypeScript does
 * for a `const enum`. A game's minifier can then drop the declaration. Left alone, esbuild makes a variable of each.
 */
export function inlineNumbers() {
    return {
        name: 'inline-numbers',
        renderChunk(code) {
            const program = this.parse(code), constants = findConstants(program), declared = new Set(), uses = [];
            forEachVariable(program, (node, isBinding) => {
                if (!isBinding) uses.push(node);
                // A name that is bound twice may be shadowed.
                else if (declared.has(node.name)) constants.delete(node.name);
                else declared.add(node.name);
            });
            let inlined = '', copiedUpTo = 0;
            for (const { name, start, end } of uses.sort((a, b) => a.start - b.start)) {
                const value = constants.get(name), needsBrackets = value < 0 || code[end] === '.';
                if (value === undefined) continue;
                inlined += `${code.slice(copiedUpTo, start)}${needsBrackets ? `(${value})` : value} /* ${name} */`;
                copiedUpTo = end;
            }
            return inlined + code.slice(copiedUpTo);
        }
    };
}
