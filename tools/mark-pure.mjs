const INERT = ['Literal', 'Identifier', 'ArrowFunctionExpression', 'FunctionExpression'];

/** Whether every bundler can see by itself that evaluating an expression changes nothing. */
function isInert(node) {
    if (node.type === 'ArrayExpression') return node.elements.every(isInert);
    if (node.type === 'ObjectExpression') {
        return node.properties.every(({ type, computed, value }) => type === 'Property' && !computed && isInert(value));
    }
    return INERT.includes(node.type) || (node.type === 'UnaryExpression' && node.argument.type === 'Literal');
}

/** The expressions that a top-level statement evaluates as the module loads. */
function initializersOf(statement) {
    if (statement.type === 'VariableDeclaration') return statement.declarations.map(({ init }) => init);
    if (statement.type !== 'ClassDeclaration') return [];
    return statement.body.body.filter(member => member.static).map(({ value }) => value);
}

/**
 * A rollup plugin that marks what the bundle computes as it loads as free of side effects. Without that,
 * one `static EVENT = EVENTS.hit` keeps its class, and all that the class uses, in every game.
 */
export function markPure() {
    return {
        name: 'mark-pure',
        renderChunk(code) {
            const unproven = this.parse(code).body.flatMap(initializersOf).filter(node => node && !isInert(node));
            let marked = '', copiedUpTo = 0;
            for (const { start, end } of unproven) {
                marked += `${code.slice(copiedUpTo, start)}/* @__PURE__ */ (() => (${code.slice(start, end)}))()`;
                copiedUpTo = end;
            }
            return marked + code.slice(copiedUpTo);
        }
    };
}
