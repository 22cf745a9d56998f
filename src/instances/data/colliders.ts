import type { Bounds } from '../../core/bounds';
import type { Vector } from '../../core/vector';
import { vector } from '../../core/vector';
import type { Solid } from '../../geometry/solid';
import type { BodyMode } from './states';

/** Metres a second, below which a dynamic body is only jittering. */
export const STILL_SPEED = 0.05;
/** Metres a second. A faster collider ploughs nothing: a bullet would fling whole stones at its own speed. */
export const MAX_PLOUGH_SPEED = 60;

/** One of the game's own bodies. */
export interface Collider {
    readonly entity: object | null;
    readonly mode: BodyMode;
    readonly group: number;
    readonly mask: number;
    /** The collision groups outside its mask that it ploughs: it pushes their instances, and never feels them. */
    readonly ploughs: number;
    readonly mass: number;
    /** Its shape if that is a primitive, or else a box around it. A kinematic body's is at its target pose. */
    readonly solid: Solid;
    /** False if `solid` is only a box around the real shape. */
    readonly isExact: boolean;
    /** As of the start of the step. */
    readonly velocity: Vector;
    readonly spin: Vector;
    readonly moving: boolean;
}

export interface SurfaceHit {
    fraction: number;
    readonly normal: Vector;
    collider: Collider | null;
}

/** One that a module keeps must have its `collider` cleared after use, or it holds on to a destroyed app. */
export function surfaceHit(): SurfaceHit {
    return { fraction: 0, normal: vector(), collider: null };
}

/** The game's side of the physics world, as instances need to know it. */
export interface GameColliders {
    /** Dynamic bodies that are awake, and all kinematic ones. */
    readonly movers: readonly Collider[];
    readonly sleepers: readonly Collider[];
    /** A box around the static ones. */
    readonly extent: { readonly bounds: Bounds };
    /** Finds the first static or kinematic collider from `start` along `path`. */
    raycast(start: Vector, path: Vector, group: number, mask: number, hit: SurfaceHit): boolean;
    /** Those of any kind whose bounding spheres come within `range` of a point. */
    near(point: Vector, range: number): Collider[];
    /** A collider's real shapes, in world space. */
    solidsOf(collider: Collider): Solid[];
    /** Puts a dynamic body's entity where the body is now. The engine does so once a frame, and a substep behind. */
    catchUp(entity: object): void;
    /** Wakes the game's sleeping bodies that reach into a box: all, or those that feel a collision group. */
    wake(bounds: Bounds, group?: number): void;
    /** As `wake`, and also keeps the bodies that are about to fall asleep from doing so. */
    keepAwake(bounds: Bounds): void;
}
