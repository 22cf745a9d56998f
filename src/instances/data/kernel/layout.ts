// The layout of the pose kernel's memory: the fixed areas below, and then the instance table's columns. TypeScript and
// AssemblyScript both compile this file, so it holds only constants. Addresses and sizes are in 32-bit words.

/** The value of the table's `shrink` column for an instance that is drawn at its whole size. */
export const FULL_SIZE = 255;

/** The offsets in the row that draws one instance: a matrix, by columns, and a colour as four bytes. */
export const enum InstanceRow { AxisX = 0, AxisY = 4, AxisZ = 8, Translation = 12, Color = 16, Words = 17 }

/** The offsets in the four texels that draw one piece of debris. */
export const enum PiecePose { Position = 0, Rotation = 4, Scale = 8, Color = 12, Words = 16 }

/** The most rows that one call of the kernel takes or writes. A multiple of four. */
export const CHUNK_ROWS = 2048;
/** The most poses in a page of debris, which the kernel takes whole. */
export const PAGE_POSES = 4096;

/** The words that hold the address, in bytes, of each column that the kernel uses. */
export const enum Column {
    Position, Rotation, Scale, LinearVelocity, AngularVelocity, StillTime, Color, Shrink, Piece, State, Follows
}

export const enum Area {
    /** The box about what has been written: two corners of four floats, the last of which means nothing. */
    BoxMin = 16,
    BoxMax = 20,
    /** A colour for each `State`. */
    StateColors = 24,
    /** The slots that a call works on. */
    Slots = 32,
    /** The radius of each piece of a model. */
    Radii = Slots + CHUNK_ROWS,
    /** For each of `Slots`, the address in bytes of the rotation that it turns toward. */
    Targets = Radii + CHUNK_ROWS,
    /** Rows on their way in or out. */
    Rows = Targets + CHUNK_ROWS,
    Columns = Rows + PAGE_POSES * PiecePose.Words
}
