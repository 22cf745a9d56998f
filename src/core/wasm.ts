/** Compiles a module from the hex that a `?wasm` import gives. Null where WebAssembly or its SIMD is refused. */
export function compileModule(hex: string): WebAssembly.Module | null {
    const bytes = new Uint8Array(hex.length / 2);
    for (let i = 0; i < bytes.length; i++) bytes[i] = digitAt(hex, i * 2) << 4 | digitAt(hex, i * 2 + 1);
    try {
        return new WebAssembly.Module(bytes);
    } catch {
        return null;
    }
}

/** The codes of '0' to '9' end in their value. Those of 'a' to 'f' end in 1 to 6, and have bit 6 set. */
function digitAt(hex: string, index: number): number {
    const code = hex.charCodeAt(index);
    return (code & 15) + (code >> 6) * 9;
}
