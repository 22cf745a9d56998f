// Each body has a fat box and a fat sphere, which hold it with room to move.
import { Role } from '../../layout';
import { Body, BodyFlag } from '../data/body';
import { escapedBodies } from '../data/world';
import { absolute, add, greatestOf, lanesBelow, least, most, splat, sub, wOf, withW, xOf } from '../math/simd';
import { UNIT_X, UNIT_Y, UNIT_Z, combine, length, lengthSquared, rotate, scale } from '../math/vector';

/** The room around a body, as a share of its radius, and the share of that which contacts need. */
const FAT_SHARE: f32 = 0.1;
const RESERVED_SHARE: f32 = 0.03;
/** Steps of motion that a fat box holds, unless that is more than some of the body's radii. */
const FAT_STEPS: f32 = 6;
const FAT_RADII: f32 = 5;

/** Call when a body has moved, or has a new `nextMotion`. */
export function checkFatBox(body: Body): void {
    if (body.has(BodyFlag.Escaped | BodyFlag.Unpaired) || staysInFatBox(body)) return;
    markEscaped(body);
}

/** Has the broad phase give the body a new fat box, and the pairs that go with it. */
export function markEscaped(body: Body): void {
    if (!body.has(BodyFlag.Escaped)) escapedBodies.push(body);
    body.flags |= BodyFlag.Escaped;
}

export function fatten(body: Body): void {
    const travel = length(body.nextMotion);
    const steps = most(least(FAT_STEPS, body.radius * FAT_RADII / (travel + <f32>1e-9)), 1.1);
    const ahead = scale(body.nextMotion, steps / 2);
    // Far from the origin, the box itself is rounded.
    const rounding = xOf(greatestOf(withW(absolute(body.position), 0))) * <f32>3e-7;
    const margin = least(body.radius, 1) * FAT_SHARE + rounding;
    body.fatCenter = withW(add(body.position, ahead), body.radius + margin + travel * steps / 2);
    body.fatHalf = add(add(extentOf(body), absolute(ahead)), splat(margin));
}

/** @inline */
export function fatShapesMeet(center: v128, half: v128, other: Body): bool {
    const offset = sub(other.fatCenter, center), reach = wOf(center) + wOf(other.fatCenter);
    // As the tree compares them, to the last bit.
    const isApart = lanesBelow(add(center, half), sub(other.fatCenter, other.fatHalf)) |
        lanesBelow(add(other.fatCenter, other.fatHalf), sub(center, half));
    return (isApart & 7) === 0 && lengthSquared(offset) < reach * reach;
}

/** Half of the box around a body. One that can tumble counts as its sphere, so that turning needs no check. */
function extentOf(body: Body): v128 {
    if (body.role !== Role.Collider) return splat(body.radius);
    const q = body.rotation, half = add(body.half, splat(body.rounding));
    const box = combine(absolute(rotate(q, UNIT_X)), absolute(rotate(q, UNIT_Y)), absolute(rotate(q, UNIT_Z)), half);
    return add(box, splat(wOf(body.nextMotion)));
}

function staysInFatBox(body: Body): bool {
    const reserve = least(body.radius, 1) * RESERVED_SHARE;
    const now = sub(body.position, body.fatCenter), next = add(now, body.nextMotion);
    const room = sub(sub(body.fatHalf, extentOf(body)), splat(reserve));
    const isInBox = ((lanesBelow(room, absolute(now)) | lanesBelow(room, absolute(next))) & 7) === 0;
    const roomInSphere = wOf(body.fatCenter) - body.radius - reserve;
    return isInBox && most(lengthSquared(now), lengthSquared(next)) <= roomInSphere * roomInSphere;
}
