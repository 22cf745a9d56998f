import type { Slot } from '../../core/handles';
import type { ClaimedId } from '../../core/id-registry';
import { JobQueue } from '../../core/job-queue';
import type { Vector } from '../../core/vector';
import { ZERO, copy, vector } from '../../core/vector';
import type { Shape } from '../../geometry/shape';
import { ShapeKind, outerRadius, primitiveShape } from '../../geometry/shape';
import type { Contact } from './contacts';
import type { Emitter, EventSource } from './events';
import type { SimulationGroup } from './group';
import type { Settings } from './settings';
import type { State } from './states';

/** Where a pool's poses go to be drawn. It reads them from the instance table. */
export interface PoseSink {
    /** Adds the slot, or takes its new pose, colour or state. */
    draw(slot: Slot): void;
    /** Takes the new pose of a slot that is neither stored nor frozen. A slot that is not drawn yet is ignored. */
    move(slot: Slot): void;
    /** Every instance of the pool that is not resting may have a new pose. */
    moveAll(): void;
    /** A slot that is not drawn yet is ignored. */
    erase(slot: Slot): void;
}

/** The entity that the game's rays and collision events report for a pool's bodies. */
export interface PoolEntity {
    getPosition(): Vector;
}

/** Follows a pool's instances, as a broken prop does its debris. */
export interface PoolObserver {
    /** Asked before an instance gets a dynamic body. Only the engine's world heeds a refusal. */
    mayHaveBodies(): boolean;
    /** One of the instances has changed state. One that has just come, or is about to go, has the state Free. */
    noteChange(slot: Slot, from: State): void;
    /** Newton seconds. It need not hear of lesser impacts; with Infinity, of none. */
    readonly impactThreshold: number;
    /** This may be called during a step. The contact is reused. */
    noteImpact(contact: Contact): void;
    /** What one of the instances rested on has gone. */
    noteUnsupported?(slot: Slot): void;
    /** A blast, from the side of `point`, has changed an instance's velocity by `speed`. */
    noteBlow?(slot: Slot, speed: number, point: Vector): void;
}

/** Stands in until a pool's mesh has loaded. */
const UNKNOWN_SHAPE = primitiveShape(ShapeKind.Sphere, ZERO);

/** What a set of instances shares: a shape, a way to be drawn, and settings. */
export class Pool implements EventSource {
    /** Its id, which is the same in every run of a level, and where its instances move. `addPool` sets both. */
    identity!: ClaimedId;
    group!: SimulationGroup;

    readonly members: Slot[] = [];
    shape: Shape = UNKNOWN_SHAPE;
    /** In place of `shape`, where each instance is a different piece. */
    pieces: readonly Shape[] | null = null;
    observer: PoolObserver | null = null;
    /** Whether its instances take damage. They then plough debris. */
    isBreakable = false;
    /** Seconds of motion after which a solver takes an instance for being at rest at ever higher speeds. */
    hurryDelay = Infinity;
    /** Null until the mesh has loaded. Until then instances stay pending. */
    sink: PoseSink | null = null;
    /** Pushes that came before the shape, and so the mass, was known. */
    readonly earlyPushes = new JobQueue();
    /** Set once the pool is being destroyed: it takes no more instances. */
    closed = false;

    /** The entity's position when the pool was made, and as of this frame. */
    readonly startPosition = vector();
    readonly origin = vector();
    hasImpactListener = false;
    /** Newton seconds: the least impact that a listener or the observer wants. Infinity if neither wants any. */
    impactThreshold = Infinity;
    private readonly lastRadius = { shape: null as Shape | null, x: 0, y: 0, z: 0, radius: 0 };

    constructor(public settings: Settings, readonly entity: PoolEntity, public owner: Emitter | null) {
        copy(this.startPosition, entity.getPosition());
    }

    get wantsImpacts(): boolean {
        return this.impactThreshold < Infinity;
    }

    get canSimulate(): boolean {
        return this.settings.shape !== 'triangleMesh';
    }

    /** The radius of a sphere that holds a shape at a scale. The last answer is kept: most pools have one size. */
    radiusAt(shape: Shape, scale: Vector): number {
        if (this.pieces) return outerRadius(shape, scale);
        const { lastRadius: last } = this, { x, y, z } = scale;
        if (last.shape !== shape || last.x !== x || last.y !== y || last.z !== z) {
            Object.assign(last, { shape, x, y, z, radius: outerRadius(shape, scale) });
        }
        return last.radius;
    }
}

/** The engine's rule for collision filters: each side's group must be in the other's mask. */
export function collides(settings: Settings, group: number, mask: number): boolean {
    return (settings.collisionGroup & mask & 0xffff) !== 0 && (settings.collisionMask & group & 0xffff) !== 0;
}
