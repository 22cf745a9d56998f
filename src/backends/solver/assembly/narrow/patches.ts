// A patch is the points that one test has found with one normal. Each becomes a manifold.
import { sub, wOf } from '../math/simd';
import { dot, length } from '../math/vector';
import { POLYGON_BYTES, Polygon } from './polygon';
import { reduceToFour } from './reduce';

/** Patches of one pair. A mesh that has more normals near a body loses those that are farthest from it. */
const MAX_PATCHES = 6;
/** Normals that agree to this cosine share a patch. */
const SAME_NORMAL: f32 = 0.998;

/** Each is a polygon whose vertices are points of B, with their separations in W. The deepest is first. */
const patches = memory.data(MAX_PATCHES * POLYGON_BYTES, 16);
let count = 0;

export function clearPatches(): void {
    count = 0;
}

export function patchCount(): i32 {
    return count;
}

export function patchAt(index: i32): Polygon {
    return changetype<Polygon>(patches + <usize>index * POLYGON_BYTES);
}

/** Takes some points, of which there must be one at least. Those of a patch that is nearly the same plane join it. */
export function addPatch(points: Polygon, normal: v128, tolerance: f32): void {
    reduceToFour(points, normal);
    const patch = patchFor(points.at(0), normal, tolerance);
    if (!patch) return;
    const isNew = patch.count === 0;
    if (isNew || wOf(points.at(0)) < wOf(patch.at(0))) patch.normal = normal;
    for (let i = 0; i < points.count; i++) patch.push(points.at(i));
    if (!isNew) reduceToFour(patch, patch.normal);
}

function patchFor(deepest: v128, normal: v128, tolerance: f32): Polygon | null {
    let farthest = patchAt(0);
    for (let i = 0; i < count; i++) {
        const patch = patchAt(i), between = sub(deepest, patch.at(0));
        // The height of one point of A's surface over the other.
        const step = dot(between, normal) - wOf(between);
        const isLevel = abs(step) < tolerance + length(between) * <f32>0.07;
        if (isLevel && dot(patch.normal, normal) > SAME_NORMAL) return patch;
        if (wOf(patch.at(0)) > wOf(farthest.at(0))) farthest = patch;
    }
    if (count === MAX_PATCHES && wOf(deepest) >= wOf(farthest.at(0))) return null;
    const patch = count < MAX_PATCHES ? patchAt(count++) : farthest;
    patch.count = 0;
    return patch;
}
