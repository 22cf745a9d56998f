import { existsSync, readFileSync } from 'node:fs';
import { relative, resolve } from 'node:path';
import asc from 'assemblyscript/asc';

/**
 * The modules need nothing of AssemblyScript's runtime. The caller owns a module's memory, and gives it a new one, so
 * no zeros are stored. By name, the functions of a file stay together, which gzips better.
 */
const FLAGS = [
    '--optimizeLevel', '3', '--shrinkLevel', '0', '--noAssert', '--enable', 'simd', '--runtime', 'stub',
    '--disableWarning', '112', '--importMemory', '--noExportMemory', '--initialMemory', '1', '--maximumMemory', '16384',
    '--zeroFilledMemory', '--runPasses', 'reorder-functions-by-name'
];

/** TypeScript allows no decorator on a function, so the sources end a doc comment with `@inline` instead. */
function readFile(name, folder) {
    const path = resolve(folder, name);
    return existsSync(path) ? readFileSync(path, 'utf8').replace(/@inline(\s*\*\/)/g, '$1 @inline') : null;
}

/**
 * Bytes as ASCII, for `decodeBinary` in src/core/wasm.ts, which explains the numbers. A common byte is one character,
 * so the text gzips to within 4% of the bytes themselves. Hex takes 15% more, and base64 far more.
 */
export function encodeBinary(bytes) {
    const digitsOf = value => '~'.repeat(value / 91) + String.fromCharCode(35 + value % 91);
    return Array.from(bytes, byte => digitsOf((byte + 3) % 256)).join('');
}

/** Compiles an AssemblyScript entry to a WebAssembly module, and returns that as text. */
export async function compileWasm(path) {
    let binary;
    const { error, stderr } = await asc.main([relative('.', path), '--outFile', 'module.wasm', ...FLAGS], {
        readFile,
        writeFile: (_name, contents) => void (binary = contents)
    });
    if (error) throw new Error(`${path} does not compile.\n${stderr}`);
    return encodeBinary(binary);
}
