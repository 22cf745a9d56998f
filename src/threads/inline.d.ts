/** A worker's entry with all that it imports, as the text of one script. tools/inline.mjs makes it. */
declare module '*?worker' {
    const source: string;
    export default source;
}
