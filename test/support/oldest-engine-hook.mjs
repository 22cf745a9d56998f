export function resolve(specifier, context, next) {
    return next(specifier === 'playcanvas' ? 'playcanvas-oldest' : specifier, context);
}
