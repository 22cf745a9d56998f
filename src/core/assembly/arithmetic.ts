// Sums and products of the four floats of a v128, lane by lane, for every WebAssembly module.

export function add(a: v128, b: v128): v128 {
    return f32x4.add(a, b);
}

export function sub(a: v128, b: v128): v128 {
    return f32x4.sub(a, b);
}

export function mul(a: v128, b: v128): v128 {
    return f32x4.mul(a, b);
}
