import type { Slot } from '../../core/handles';
import type { Vector } from '../../core/vector';
import { ZERO, vector } from '../../core/vector';
import type { Shape } from '../../geometry/shape';
import { ShapeKind, outerRadius, primitiveShape } from '../../geometry/shape';
import type { Emitter } from './events';
import type { Realm } from '../realm';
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

/** Whoever answers for a pool's instances as a group. */
export interface Keeper {
    /** Asked before an instance gets a dynamic body. Without one it flies ballistically. */
    mayHaveBodies(): boolean;
    /** One of the instances has changed state, or has gone. */
    noteChange(): void;
}

/** Stands in until a pool's mesh has loaded. */
const UNKNOWN_SHAPE = primitiveShape(ShapeKind.Sphere, ZERO);

/** What a group of instances shares: a shape, a way to be drawn, and policies. */
export class Pool {
    readonly members: Slot[] = [];
    shape: Shape = UNKNOWN_SHAPE;
    /** In place of `shape`, where each instance is a different piece. */
    pieces: readonly Shape[] | null = null;
    /** Where its instances move. Set when it is added to a world. */
    realm!: Realm;
    keeper: Keeper | null = null;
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

    /** Of a sphere that holds a shape at a scale. The last answer is kept: most pools have one size. */
    radiusAt(shape: Shape, scale: Vector): number {
        if (this.pieces) return outerRadius(shape, scale);
        const { measured } = this, { x, y, z } = scale;
        if (measured.shape !== shape || measured.x !== x || measured.y !== y || measured.z !== z) {
            Object.assign(measured, { shape, x, y, z, radius: outerRadius(shape, scale) });
        }
        return measured.radius;
    }

    get mayHaveBodies(): boolean {
        return this.keeper?.mayHaveBodies() ?? true;
    }

    get canSimulate(): boolean {
        return this.settings.shape !== 'triangleMesh';
    }
}

/** Bullet's rule for whether two things collide. */
export function collides(settings: Settings, group: number, mask: number): boolean {
    return (settings.collisionGroup & mask & 0xffff) !== 0 && (settings.collisionMask & group & 0xffff) !== 0;
}
