/** An AssemblyScript entry, compiled, as text. tools/compile-wasm.mjs makes it. */
declare module '*?wasm' {
    const text: string;
    export default text;
}
