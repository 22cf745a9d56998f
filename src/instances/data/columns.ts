import type { NumberArray } from '../../core/arrays';
import { Area } from './kernel/layout';
import { PoseKernel } from './kernel/pose-kernel';

type ArrayType = new (buffer: ArrayBuffer, byteOffset: number, length: number) => NumberArray;

/** Bytes. Each column starts on a cache line. */
const ALIGNMENT = 64;

/**
 * Replaces each of a table's columns with a copy that has `capacity` slots, all in one new buffer. Returns the kernel
 * whose memory that is, or null for a plain buffer.
 * @param widths - The elements that each column has for one slot.
 */
export function moveColumns<Name extends string>(
    table: Record<Name, NumberArray>, widths: Record<Name, number>, capacity: number, module: WebAssembly.Module | null
): PoseKernel | null {
    const names = Object.keys(widths) as Name[];
    const bytesOf = (name: Name): number =>
        Math.ceil(capacity * widths[name] * table[name].BYTES_PER_ELEMENT / ALIGNMENT) * ALIGNMENT;
    const bytes = names.reduce((sum, name) => sum + bytesOf(name), 0);
    const kernel = module && PoseKernel.create(module, bytes);
    const buffer = kernel?.buffer ?? new ArrayBuffer(bytes);

    let offset = kernel ? Area.Columns * 4 : 0;
    for (const name of names) {
        const column = new (table[name].constructor as ArrayType)(buffer, offset, capacity * widths[name]);
        column.set(table[name]);
        table[name] = column;
        offset += bytesOf(name);
    }
    return kernel;
}
