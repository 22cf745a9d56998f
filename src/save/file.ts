// The frame around a saved level: four words that say what it is, and whether it is whole.
import { ByteReader, ByteWriter, hashBytes, refuse } from './bytes';
import type { SavedLevel } from './format';
import { LEVEL } from './format';

/** 'PCIP' in ASCII. */
const MAGIC = 0x50494350;
const VERSION = 1;
const HEADER_BYTES = 16;

export function encodeLevel(level: SavedLevel): Uint8Array {
    const writer = new ByteWriter();
    writer.write(new Uint8Array(HEADER_BYTES));
    LEVEL.write(writer, level);
    const bytes = writer.finish();
    new Uint32Array(bytes.buffer, 0, 4).set([MAGIC, VERSION, bytes.length, hashBytes(bytes.subarray(HEADER_BYTES))]);
    return bytes;
}

/** Throws, with the reason, unless all of it is sound. The result shares no memory with `bytes`. */
export function decodeLevel(bytes: Uint8Array): SavedLevel {
    if (bytes.length < HEADER_BYTES) refuse('it is cut short');
    const reader = new ByteReader(bytes), [magic, version, length, hash] = new Uint32Array(reader.read(HEADER_BYTES));
    if (magic !== MAGIC || version === 0) refuse('it is not a save of this plugin');
    if (version > VERSION) refuse(`it is of version ${version}, and this build reads up to version ${VERSION}`);
    if (bytes.length < length) refuse(`it is cut short, at ${bytes.length} of ${length} bytes`);
    if (bytes.length > length || hash !== hashBytes(bytes.subarray(HEADER_BYTES))) refuse('it is damaged');
    const level = LEVEL.read(reader);
    return reader.remaining === 0 ? level : refuse('it has bytes to spare');
}
