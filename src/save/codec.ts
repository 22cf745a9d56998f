// The kinds of value that a save is made of. Each is written and read in one place, and checked as it is read.
import type { ByteReader, ByteWriter } from './bytes';
import { refuse } from './bytes';

export interface Codec<T> {
    write(writer: ByteWriter, value: T): void;
    read(reader: ByteReader): T;
    /** In a record, a bit says whether the field is there. This is its value if it is not. */
    readonly absent?: { readonly value: T };
}

export type ValueOf<C> = C extends Codec<infer T> ? T : never;

type NumberArray = Float32Array | Float64Array | Uint32Array | Uint16Array | Uint8Array;

interface ArrayType<T> {
    new(source: ArrayBuffer | ArrayLike<number>): T;
    readonly BYTES_PER_ELEMENT: number;
}

/** Rows of numbers. If all are equal there is only one, and `stride` is 0. */
export interface Column<T extends NumberArray = NumberArray> {
    readonly count: number;
    readonly stride: number;
    readonly data: T;
}

/** Says what is wrong with the row that starts at an index, if anything is. */
export type RowCheck = (data: NumberArray, at: number) => string | false;

const MAX_TEXT_BYTES = 2 ** 28;
/** Unlimited, a few bytes for each name could fill the memory. */
const MAX_SHARED_UNITS = 255;

export function uint(max = Number.MAX_SAFE_INTEGER): Codec<number> {
    return {
        write: (writer, value) => writer.writeUint(value),
        read: reader => within(reader.readUint(), max)
    };
}

export const text: Codec<string> = {
    write(writer, value) {
        const bytes = new TextEncoder().encode(value);
        writer.writeUint(bytes.length);
        writer.write(bytes);
    },
    read(reader) {
        const bytes = reader.read(within(reader.readUint(), MAX_TEXT_BYTES));
        return new TextDecoder('utf-8', { ignoreBOM: true }).decode(bytes);
    }
};

/** Text, as the count of UTF-16 units that it shares with the last name, and then the rest. */
export const name: Codec<string> = {
    write(writer, value) {
        let shared = 0;
        // Half of a surrogate pair has no UTF-8.
        while (value[shared] === writer.lastName[shared] && value.charCodeAt(shared) < 0xd800) shared++;
        shared = Math.min(shared, MAX_SHARED_UNITS);
        writer.writeUint(shared);
        text.write(writer, value.slice(shared));
        writer.lastName = value;
    },
    read(reader) {
        const shared = within(reader.readUint(), MAX_SHARED_UNITS);
        return reader.lastName = reader.lastName.slice(0, shared) + text.read(reader);
    }
};

/** So many numbers of one type. */
export function row(Type: ArrayType<NumberArray>, width: number, check?: RowCheck): Codec<number[]> {
    return {
        write: (writer, value) => writer.write(new Type(value)),
        read: reader => [...readRows(reader, Type, 1, width, check)]
    };
}

export function scalar(Type: ArrayType<NumberArray>, check?: RowCheck): Codec<number> {
    const codec = row(Type, 1, check);
    return { write: (writer, value) => codec.write(writer, [value]), read: reader => codec.read(reader)[0] };
}

export function column<T extends NumberArray>(
    Type: ArrayType<T>, width: number, maxCount: number, check?: RowCheck
): Codec<Column<T>> {
    return {
        write(writer, { count, data }) {
            const isUniform = count > 1 && repeats(data, width);
            writer.writeUint(count * 2 + Number(isUniform));
            writer.write(isUniform ? data.subarray(0, width) : data);
        },
        read(reader) {
            const header = reader.readUint(), count = within(Math.floor(header / 2), maxCount), isUniform = header % 2;
            const data = readRows(reader, Type, isUniform ? 1 : count, width, check);
            return { count, stride: isUniform ? 0 : width, data };
        }
    };
}

export function columnOf<T extends NumberArray>(data: T, width = 1): Column<T> {
    return { count: data.length / width, stride: width, data };
}

/** Every item takes a byte or more, so a false count runs out of bytes before it runs out of memory. */
export function list<T>(item: Codec<T>, maxCount: number): Codec<T[]> {
    return {
        write(writer, items) {
            writer.writeUint(items.length);
            for (const each of items) item.write(writer, each);
        },
        read(reader) {
            const items: T[] = [];
            for (let left = within(reader.readUint(), maxCount); left > 0; left--) items.push(item.read(reader));
            return items;
        }
    };
}

export function optional<T>(codec: Codec<T>): Codec<T | null> {
    return { ...codec, absent: { value: null } } as Codec<T | null>;
}

export const flag: Codec<boolean> = { write: () => {}, read: () => true, absent: { value: false } };

/**
 * A number with a bit for each optional field that is there, and then the fields in order. So a record can gain
 * optional fields at its end, and still read what was written without them.
 */
export function record<F extends Record<string, Codec<unknown>>>(fields: F): Codec<{ [K in keyof F]: ValueOf<F[K]> }> {
    const keys = Object.keys(fields), optionalKeys = keys.filter(key => fields[key].absent);
    const isThere = (key: string, bits: number): boolean =>
        !fields[key].absent || (bits >> optionalKeys.indexOf(key) & 1) === 1;
    return {
        write(writer, value) {
            const bits = optionalKeys.reduce((sum, key, i) =>
                (value[key] === fields[key].absent!.value ? sum : sum | 1 << i), 0);
            writer.writeUint(bits);
            for (const key of keys) {
                if (isThere(key, bits)) fields[key].write(writer, value[key]);
            }
        },
        read(reader) {
            const bits = reader.readUint();
            if (bits >= 2 ** optionalKeys.length) refuse('it has a field that its version does not');
            const entries = keys.map(key =>
                [key, isThere(key, bits) ? fields[key].read(reader) : fields[key].absent!.value]);
            return Object.fromEntries(entries);
        }
    };
}

/** Adds a check of the value as a whole. */
export function checked<T>(codec: Codec<T>, problemOf: (value: T) => string | false): Codec<T> {
    return {
        ...codec,
        read(reader) {
            const value = codec.read(reader), problem = problemOf(value);
            return problem ? refuse(problem) : value;
        }
    };
}

function within(value: number, max: number): number {
    return value <= max ? value : refuse(`it has a count of ${value} where the limit is ${max}`);
}

function repeats(data: NumberArray, width: number): boolean {
    for (let i = width; i < data.length; i++) {
        if (data[i] !== data[i - width]) return false;
    }
    return true;
}

function readRows<T extends NumberArray>(
    reader: ByteReader, Type: ArrayType<T>, count: number, width: number, check?: RowCheck
): T {
    const data = new Type(reader.read(count * width * Type.BYTES_PER_ELEMENT));
    for (let at = 0; check && at < data.length; at += width) {
        const problem = check(data, at);
        if (problem) refuse(problem);
    }
    return data;
}
