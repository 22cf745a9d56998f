import type { Slot } from '../core/handles';
import type { Vector } from '../core/vector';
import { ZERO, vector } from '../core/vector';
import type { Shape } from '../geometry/shape';
import { ShapeKind, outerRadius, primitiveShape } from '../geometry/shape';
import type { Emitter } from './events';
import type { Settings } from './settings';

/** Where a pool's poses go to be drawn. It reads them from the instance table. */
export interface PoseSink {
    /** Adds the slot, or takes its new pose, colour or state. */
    draw(slot: Slot): void;
    /** Takes the new pose of a slot that is neither stored nor frozen. This and `erase` ignore one not yet drawn. */
    move(slot: Slot): void;
    erase(slot: Slot): void;
}

/** The entity that the game's rays and collision events report for a pool's bodies. */
export interface Host {
    getPosition(): Vector;
}

/** Stands in until a pool's mesh has loaded. */
const UNKNOWN_SHAPE = primitiveShape(ShapeKind.Sphere, ZERO);

/** What a group of instances shares: a shape, a way to be drawn, and policies. */
export class Pool {
    readonly members: Slot[] = [];
    shape: Shape = UNKNOWN_SHAPE;
    /** Null until the mesh has loaded. Until then instances stay pending. */
    sink: PoseSink | null = null;
    /** Pushes that came before the shape, and so before the mass, was known. */
    readonly earlyPushes: (() => void)[] = [];
    /** Set once the pool is being destroyed: it takes no more instances. */
    closed = false;

    /** The host's position, as of this frame. */
    readonly origin = vector();
    wantsImpacts = false;
    impactsThisFrame = 0;
    private readonly measured = { shape: null as Shape | null, x: 0, y: 0, z: 0, radius: 0 };

    /** @param owner - The actor, which also hears the pool's events. */
    constructor(public settings: Settings, readonly host: Host, public owner: Emitter | null) {}

    /** Of a sphere that holds the shape at a scale. The last answer is kept: most pools have one size. */
    radiusAt(scale: Vector): number {
        const { measured } = this;
        if (
            measured.shape !== this.shape ||
            measured.x !== scale.x ||
            measured.y !== scale.y ||
            measured.z !== scale.z
        ) {
            const { shape } = this,
                { x, y, z } = scale;
            Object.assign(measured, { shape, x, y, z, radius: outerRadius(shape, scale) });
        }
        return measured.radius;
    }

    get canSimulate(): boolean {
        return this.settings.shape !== 'triangleMesh';
    }
}

/** Bullet's rule for whether two things collide. */
export function collides(settings: Settings, group: number, mask: number): boolean {
    return (settings.collisionGroup & mask & 0xffff) !== 0 && (settings.collisionMask & group & 0xffff) !== 0;
}
