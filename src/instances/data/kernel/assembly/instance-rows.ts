// The rows of a batch, four instances at a time, one in each lane. `Batch.writeDirtyRows` writes the same rows singly.
import { Area, Column, InstanceRow } from '../layout';
import { addSphere, largestOf } from './box';
import { colorOf, drawnShare, loadByte, loadRotation, loadVector, padList, slotAt } from './columns';
import { add, mul, sub, wsOf, xsOf, ysOf, zsOf } from './lanes';

const ROW_BYTES = InstanceRow.Words * 4;

/**
 * Writes a row in `Area.Rows` for each of `count` slots, and grows the box. Each matrix is translation × rotation ×
 * scale, about the centre of mass. That is at (cx, cy, cz) in the mesh, all of which lies within `radius` of it.
 */
export function writeInstanceRows(count: i32, cx: f32, cy: f32, cz: f32, radius: f32, showsStates: bool): void {
    padList(Area.Slots, count);
    for (let i = 0; i < count; i += 4) {
        const row = Area.Rows * 4 + i * ROW_BYTES;
        writeMatrices(row, i, f32x4.splat(cx), f32x4.splat(cy), f32x4.splat(cz), f32x4.splat(radius));
    }
    for (let i = 0; i < count; i++) {
        store<i32>(i * ROW_BYTES, colorOf(slotAt(i), showsStates), (Area.Rows + InstanceRow.Color) * 4);
    }
}

function writeMatrices(row: i32, first: i32, cx: v128, cy: v128, cz: v128, radius: v128): void {
    const a = slotAt(first), b = slotAt(first + 1), c = slotAt(first + 2), d = slotAt(first + 3);
    const size = drawnShare(i32x4(
        loadByte(Column.Shrink, a), loadByte(Column.Shrink, b), loadByte(Column.Shrink, c), loadByte(Column.Shrink, d)
    ));
    const sa = loadVector(Column.Scale, a), sb = loadVector(Column.Scale, b);
    const sc = loadVector(Column.Scale, c), sd = loadVector(Column.Scale, d);
    const sx = mul(xsOf(sa, sb, sc, sd), size), sy = mul(ysOf(sa, sb, sc, sd), size);
    const sz = mul(zsOf(sa, sb, sc, sd), size);

    const qa = loadRotation(a), qb = loadRotation(b), qc = loadRotation(c), qd = loadRotation(d);
    const x = xsOf(qa, qb, qc, qd), y = ysOf(qa, qb, qc, qd), z = zsOf(qa, qb, qc, qd), w = wsOf(qa, qb, qc, qd);
    const xx = mul(diagonal(y, z), sx), xy = mul(sum(x, y, z, w), sx), xz = mul(difference(x, z, y, w), sx);
    storeColumn(row + InstanceRow.AxisX * 4, xx, xy, xz, f32x4.splat(0));
    const yx = mul(difference(x, y, z, w), sy), yy = mul(diagonal(x, z), sy), yz = mul(sum(y, z, x, w), sy);
    storeColumn(row + InstanceRow.AxisY * 4, yx, yy, yz, f32x4.splat(0));
    const zx = mul(sum(x, z, y, w), sz), zy = mul(difference(y, z, x, w), sz), zz = mul(diagonal(x, y), sz);
    storeColumn(row + InstanceRow.AxisZ * 4, zx, zy, zz, f32x4.splat(0));

    const pa = loadVector(Column.Position, a), pb = loadVector(Column.Position, b);
    const pc = loadVector(Column.Position, c), pd = loadVector(Column.Position, d);
    const tx = sub(xsOf(pa, pb, pc, pd), dot(xx, yx, zx, cx, cy, cz));
    const ty = sub(ysOf(pa, pb, pc, pd), dot(xy, yy, zy, cx, cy, cz));
    const tz = sub(zsOf(pa, pb, pc, pd), dot(xz, yz, zz, cx, cy, cz));
    storeColumn(row + InstanceRow.Translation * 4, tx, ty, tz, f32x4.splat(1));
    addSpheres(pa, pb, pc, pd, mul(largestOf(sx, sy, sz), radius));
}

/** This and the next two are the three forms of an element in a quaternion's matrix. */
function diagonal(a: v128, b: v128): v128 {
    return sub(f32x4.splat(1), sum(a, a, b, b));
}

function sum(a: v128, b: v128, c: v128, d: v128): v128 {
    return add(mul(add(a, a), b), mul(add(c, c), d));
}

function difference(a: v128, b: v128, c: v128, d: v128): v128 {
    return sub(mul(add(a, a), b), mul(add(c, c), d));
}

function dot(ax: v128, ay: v128, az: v128, bx: v128, by: v128, bz: v128): v128 {
    return add(add(mul(ax, bx), mul(ay, by)), mul(az, bz));
}

/** Writes one column of the matrix in four consecutive rows. */
function storeColumn(at: i32, x: v128, y: v128, z: v128, w: v128): void {
    v128.store(at, xsOf(x, y, z, w));
    v128.store(at, ysOf(x, y, z, w), ROW_BYTES);
    v128.store(at, zsOf(x, y, z, w), ROW_BYTES * 2);
    v128.store(at, wsOf(x, y, z, w), ROW_BYTES * 3);
}

function addSpheres(a: v128, b: v128, c: v128, d: v128, radii: v128): void {
    addSphere(a, f32x4.shuffle(radii, radii, 0, 0, 0, 0));
    addSphere(b, f32x4.shuffle(radii, radii, 1, 1, 1, 1));
    addSphere(c, f32x4.shuffle(radii, radii, 2, 2, 2, 2));
    addSphere(d, f32x4.shuffle(radii, radii, 3, 3, 3, 3));
}
