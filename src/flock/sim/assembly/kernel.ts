// The SIMD kernel, in AssemblyScript. ../plain-kernel.ts does the same work one agent at a time.
export { screen } from './screen';
export { sense } from './sense';
export { measure, sort } from './sort';
export { steer } from './steer';
