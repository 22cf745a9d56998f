import type { Vector } from '../core/vector';
import { dot, length, multiply, scale, set, vector } from '../core/vector';
import { sweep } from './collide';
import { ShapeKind } from './shape';
import { Solid } from './solid';

/** What one solid does against the fall of another. The greater value counts where there are several. */
export const enum Bearing {
    None,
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

const probe = new Solid();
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
    scale(path, direction, extent - probe.extent(direction) + Math.min(MAX_GAP, radiusOf(load) * MAX_SHARE));
    const fraction = sweep(probe, path, target, normal);
    if (fraction > 0) return fraction <= 1 ? Bearing.Bears : Bearing.None;
    return depthOf(support) > depthOf(load) + Math.min(SKIN, radiusOf(load) * MAX_SHARE) ? Bearing.Bears : Bearing.Grips;
}

function isMesh({ shape }: Solid): boolean {
    return shape.kind === ShapeKind.Mesh;
}

function radiusOf({ half, rounding }: Solid): number {
    return length(half) + rounding;
}

/** Sets `probe`. */
function asConvex(solid: Solid): Solid {
    probe.copy(solid);
    if (isMesh(solid)) probe.shape = { ...solid.shape, kind: ShapeKind.Hull };
    return probe;
}

function removeSkin(solid: Solid): void {
    const { half, rounding } = solid;
    const factor = (extent: number): number => 1 - Math.min(SKIN / (Math.abs(extent) + rounding), MAX_SHARE);
    set(size, factor(half.x), factor(half.y), factor(half.z));
    solid.setShape(solid.shape, multiply(size, size, solid.scale));
}

/** How far a solid reaches along `down`, from the origin. */
function depthOf(solid: Solid): number {
    return dot(solid.position, down) + asConvex(solid).extent(down);
}
