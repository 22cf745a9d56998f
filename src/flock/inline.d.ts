/** An AssemblyScript entry, compiled, in base64. tools/compile-wasm.mjs makes it. */
declare module '*?wasm' {
    const base64: string;
    export default base64;
}
