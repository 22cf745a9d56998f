import type { Vector } from '../core/vector';
import { dot, length, multiply, scale, set, vector } from '../core/vector';
import { sweep } from './collide';
import { ShapeKind, UNIT_BOX } from './shape';
import { Solid } from './solid';

/** What one solid does against the fall of another. The greater value counts where there are several. */
export const enum Bearing {
    None,
    /** It is under the other, but only under its rim and with its own: alone, it would tip the other off. */
    Edge,
    /** The two are sunk into each other, and it reaches no lower than the other does. */
    Grips,
    /** It is under the other, or the other is sunk into it. */
    Bears
}

/** Metres by which things that were placed by eye may overlap, and still only touch. */
const SKIN = 0.025;
/** Metres that may be left under such a thing. */
const MAX_GAP = 0.03;
/** For small things, both are at most this fraction of a half extent. */
const MAX_SHARE = 0.25;
/** A solid's middle is the solid itself, shrunk by this. */
const MIDDLE = 0.5;

const box = new Solid();
const probe = new Solid();
const hull = new Solid();
const size = vector();
const down = vector();
const path = vector();
const normal = vector();

/** How `support` holds `load` up. What only touches its side does not. Either may be a triangle mesh. */
export function bearingOf(support: Solid, load: Solid, up: Vector): Bearing {
    scale(down, up, -1);
    // One of the two is swept at the other, as a convex solid. Of two meshes, that is the hull of the smaller.
    const isLoadSwept = !isMesh(load) || (isMesh(support) && length(load.half) < length(support.half));
    const [swept, target, direction] = isLoadSwept ? [load, support, down] : [support, load, up];
    const extent = asConvex(swept).extent(direction);
    removeSkin(probe);
    const gap = Math.min(MAX_GAP, (length(load.half) + load.rounding) * MAX_SHARE);
    scale(path, direction, extent - probe.extent(direction) + gap);
    if (isMesh(target) && sweep(probe, path, boxAround(target), normal) > 1) return Bearing.None;
    let fraction = sweep(probe, path, target, normal);
    if (fraction > 1 && isMesh(target)) {
        // Models have sunken lids, and no undersides. So a hull counts where it is touched, or entered from below.
        fraction = sweep(probe, path, asConvex(target, hull), normal);
        if (fraction === 0 && (isLoadSwept || !reachesBelow(support, load, gap))) return Bearing.None;
    }
    if (fraction > 1) return Bearing.None;
    if (fraction === 0) return reachesBelow(support, load, gap) ? Bearing.Bears : Bearing.Grips;
    return isMiddleInLine(load, support, down) || isMiddleInLine(support, load, up) ? Bearing.Bears : Bearing.Edge;
}

/** Whether the middle of a solid, if it went on in a direction, would meet the hull of another that it touches. */
function isMiddleInLine(solid: Solid, other: Solid, direction: Vector): boolean {
    scale(path, direction, 2 * (length(solid.half) + solid.rounding));
    return sweep(asConvex(solid).shrink(MIDDLE), path, asConvex(other, hull), normal) <= 1;
}

function isMesh({ shape }: Solid): boolean {
    return shape.kind === ShapeKind.Mesh;
}

function boxAround({ half, position, rotation }: Solid): Solid {
    return box.setShape(UNIT_BOX, half).setPose(position, rotation);
}

function asConvex(solid: Solid, out = probe): Solid {
    out.copy(solid);
    if (isMesh(solid)) out.shape = { ...solid.shape, kind: ShapeKind.Hull };
    return out;
}

function removeSkin(solid: Solid): void {
    const { half, rounding } = solid;
    const factor = (extent: number): number => 1 - Math.min(SKIN / (Math.abs(extent) + rounding), MAX_SHARE);
    set(size, factor(half.x), factor(half.y), factor(half.z));
    solid.setShape(solid.shape, multiply(size, size, solid.scale));
}

function reachesBelow(a: Solid, b: Solid, margin: number): boolean {
    return depthOf(a) > depthOf(b) + margin;
}

/** How far a solid reaches along `down`, from the origin. */
function depthOf(solid: Solid): number {
    return dot(solid.position, down) + asConvex(solid).extent(down);
}
