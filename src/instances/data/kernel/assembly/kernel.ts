// The pose kernel, in AssemblyScript: the work on the instance table that runs for every moving body in every frame.
// Addresses in this folder are in bytes; the layout's are in words.
export { clearBox } from './box';
export { writeInstanceRows } from './instance-rows';
export { writePiecePoses } from './piece-poses';
export { takePoses } from './take-poses';
