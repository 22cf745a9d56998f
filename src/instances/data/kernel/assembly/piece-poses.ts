// One broken copy's texels in a page of debris. `PiecePage.writeCopy` writes the same texels without WebAssembly.
import { Area, Column, PiecePose } from '../layout';
import { addSphere, clearBox, largestOf } from './box';
import { addressOf, colorOf, drawnShare, loadByte, loadRotation, loadVector, slotAt } from './columns';
import { mul } from './lanes';

const POSE_BYTES = PiecePose.Words * 4;

/**
 * Writes the poses of `count` slots into the page in `Area.Rows`, and fits the box to them. The page has a row for
 * each of the model's `pieces`, with a pose for each of its `copies`.
 */
export function writePiecePoses(count: i32, copy: i32, copies: i32, pieces: i32, showsStates: bool): void {
    const first = Area.Rows * 4 + copy * POSE_BYTES, rowBytes = copies * POSE_BYTES;
    if (count < pieces) hidePieces(first, rowBytes, pieces);
    clearBox();
    for (let i = 0; i < count; i++) {
        const slot = slotAt(i), piece = i32(load<u16>(addressOf(Column.Piece) + (slot << 1)));
        writePose(first + piece * rowBytes, slot, v128.load32_splat(piece << 2, Area.Radii * 4), showsStates);
    }
}

/** A piece that has been removed is drawn with a scale of 0. */
function hidePieces(first: i32, rowBytes: i32, pieces: i32): void {
    for (let i = 0; i < pieces; i++) v128.store(first + i * rowBytes, f32x4.splat(0), PiecePose.Scale * 4);
}

function writePose(at: i32, slot: i32, radius: v128, showsStates: bool): void {
    const position = loadVector(Column.Position, slot), scale = loadVector(Column.Scale, slot);
    const size = drawnShare(i32x4.splat(loadByte(Column.Shrink, slot)));
    v128.store(at, f32x4.replace_lane(position, 3, 1), PiecePose.Position * 4);
    v128.store(at, loadRotation(slot), PiecePose.Rotation * 4);
    v128.store(at, f32x4.replace_lane(mul(scale, size), 3, 0), PiecePose.Scale * 4);
    v128.store(at, unpackColor(colorOf(slot, showsStates)), PiecePose.Color * 4);
    addSphere(position, mul(largestComponent(scale), radius));
}

function unpackColor(rgba: i32): v128 {
    const bytes = i32x4.extend_low_i16x8_u(i16x8.extend_low_i8x16_u(i32x4.splat(rgba)));
    return f32x4.div(f32x4.convert_i32x4_s(bytes), f32x4.splat(255));
}

function largestComponent(v: v128): v128 {
    return largestOf(f32x4.shuffle(v, v, 0, 0, 0, 0), f32x4.shuffle(v, v, 1, 1, 1, 1), f32x4.shuffle(v, v, 2, 2, 2, 2));
}
