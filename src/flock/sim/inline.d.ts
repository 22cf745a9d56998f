/** An AssemblyScript entry, compiled, in hex. tools/compile-wasm.mjs makes it. */
declare module '*?wasm' {
    const hex: string;
    export default hex;
}
