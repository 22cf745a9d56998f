/** The code of the digit 0. A tilde follows the last digit, and adds `BASE` to the digit after it. */
const FIRST_DIGIT = 35;
const BASE = 91;
/** Each byte has this added, which brings the prefix of SIMD instructions, 0xfd, round to 0. */
const BIAS = 3;

/** The bytes of a `?wasm` import. `encodeBinary` in tools/compile-wasm.mjs writes the text. */
export function decodeBinary(text: string): Uint8Array<ArrayBuffer> {
    const bytes = new Uint8Array(text.length);
    let count = 0;
    for (let i = 0; i < text.length; i++) {
        const digit = text.charCodeAt(i) - FIRST_DIGIT;
        bytes[count] += digit;
        if (digit < BASE) bytes[count++] -= BIAS;
    }
    return bytes.subarray(0, count);
}

/** Compiles a `?wasm` import, or its bytes. Null where WebAssembly or its SIMD is refused. */
export function compileModule(binary: string | Uint8Array<ArrayBuffer>): WebAssembly.Module | null {
    try {
        return new WebAssembly.Module(typeof binary === 'string' ? decodeBinary(binary) : binary);
    } catch {
        return null;
    }
}
