import type { Vector } from '../core/vector';
import { ONE, dot, length, multiply, scale, set, vector } from '../core/vector';
import { sweep } from './collide';
import { ShapeKind, primitiveShape } from './shape';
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
const UNIT_BOX = primitiveShape(ShapeKind.Box, ONE);

const box = new Solid();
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
    const gap = Math.min(MAX_GAP, (length(load.half) + load.rounding) * MAX_SHARE);
    scale(path, direction, extent - probe.extent(direction) + gap);
    if (isMesh(target) && sweep(probe, path, boxAround(target), normal) > 1) return Bearing.None;
    const fraction = sweep(probe, path, target, normal);
    if (fraction > 0) return fraction <= 1 ? Bearing.Bears : Bearing.None;
    return depthOf(support) > depthOf(load) + gap ? Bearing.Bears : Bearing.Grips;
}

function isMesh({ shape }: Solid): boolean {
    return shape.kind === ShapeKind.Mesh;
}

function boxAround({ half, position, rotation }: Solid): Solid {
    return box.setShape(UNIT_BOX, half).setPose(position, rotation);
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
