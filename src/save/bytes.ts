// Little-endian bytes. Typed arrays are copied as they are, since every platform that has WebAssembly is little-endian.
import { withRoom } from '../core/arrays';

/** Thrown for bytes that are not a whole and sound save. */
export function refuse(reason: string): never {
    throw new Error(`The save cannot be loaded: ${reason}.`);
}

export class ByteWriter {
    /** See `name` in codec.ts. */
    lastName = '';
    private bytes = new Uint8Array(0);
    private size = 0;

    write(data: ArrayBufferView): void {
        this.bytes = withRoom(this.bytes, this.size + data.byteLength);
        this.bytes.set(new Uint8Array(data.buffer, data.byteOffset, data.byteLength), this.size);
        this.size += data.byteLength;
    }

    /** Seven bits to a byte, lowest first. The top bit says that more follow. */
    writeUint(value: number): void {
        this.bytes = withRoom(this.bytes, this.size + 8);
        for (; value >= 128; value = Math.floor(value / 128)) this.bytes[this.size++] = value % 128 + 128;
        this.bytes[this.size++] = value;
    }

    finish(): Uint8Array<ArrayBuffer> {
        return this.bytes.slice(0, this.size);
    }
}

export class ByteReader {
    lastName = '';
    private offset = 0;

    constructor(private readonly bytes: Uint8Array) {}

    get remaining(): number {
        return this.bytes.length - this.offset;
    }

    /** A copy. */
    read(length: number): ArrayBuffer {
        if (length > this.remaining) refuse('a part of it is cut short');
        return new Uint8Array(this.bytes.subarray(this.offset, this.offset += length)).buffer;
    }

    readUint(): number {
        for (let value = 0, weight = 1; this.remaining > 0 && weight < 2 ** 56; weight *= 128) {
            const byte = this.bytes[this.offset++];
            value += byte % 128 * weight;
            if (byte < 128) return value;
        }
        return refuse('a number in it is cut short');
    }
}

/** FNV-1a, 32 bits. */
export function hashBytes(bytes: Uint8Array): number {
    let hash = 0x811c9dc5;
    for (let i = 0; i < bytes.length; i++) hash = Math.imul(hash ^ bytes[i], 0x01000193);
    return hash >>> 0;
}

export function hashIntegers(values: readonly number[]): number {
    return hashBytes(new Uint8Array(Int32Array.from(values).buffer));
}
