import type { Handle, Slot } from '../../core/handles';
import { NO_SLOT } from '../../core/handles';
import { quaternion } from '../../core/quaternion';
import type { Vector } from '../../core/vector';
import { addScaled, cross, dot, load, subtract, vector } from '../../core/vector';
import { largestFactor } from '../../geometry/shape';
import { setInstanceGravity } from '../../instances/actions/push';
import { removeInstance } from '../../instances/actions/remove';
import { SpawnDescription, spawnInstance } from '../../instances/actions/spawn';
import { surfaceHit } from '../../instances/data/colliders';
import type { Pool } from '../../instances/data/pool';
import { Flag } from '../../instances/data/states';
import { FULL_SIZE } from '../../instances/data/table';
import type { World } from '../../instances/data/world';
import { loadBodyPose } from '../../instances/state/body-pose';
import { timeLeft, timerActionOf } from '../../instances/state/timers';
import type { PieceShapes } from '../assets/piece-shapes';
import { scaleAndRotate, unscaleAndUnrotate } from './orientation';

/** An impact or a blast on a piece. */
export interface PieceImpact {
    readonly handle: Handle;
    /** By how many metres a second it changed the piece's velocity. */
    readonly speed: number;
    readonly point: Vector;
}

/** Metres. A piece is large if it is this broad: as a square of its own volume and thickness would be. */
const LARGE_BREADTH = 0.6;
/** Metres a second: the least blow that splits a large piece. A fall of about a metre gives it. */
const SPLIT_SPEED = 4;
/** The speed at which the fine pieces part, as a fraction of the blow's. */
const PARTING_FACTOR = 0.25;
/** Splitting gives a break at most this many times the pieces that it started with. */
const MAX_GROWTH = 2;

const hit = surfaceHit();
const center = vector();
const velocity = vector();
const offset = vector();
const position = vector();
const rotation = quaternion();
const scale = vector();
const linearVelocity = vector();
const angularVelocity = vector();
const description = Object.assign(
    new SpawnDescription(), { position, rotation, scale, linearVelocity, angularVelocity });

/** Breaks the large pieces of one pool of debris again: it puts a coarse piece's fine ones in its place. */
export class PieceSplitter {
    /** Newton seconds: the least impulse that splits any of the pieces. Infinity if none is large. */
    readonly leastImpulse: number = Infinity;
    /** For each coarse piece. */
    private readonly isLarge: boolean[] = [];

    constructor(
        private readonly world: World, private readonly pool: Pool, private readonly pieces: PieceShapes,
        readonly volumeFactor: number
    ) {
        const leastArea = (LARGE_BREADTH / Math.cbrt(volumeFactor)) ** 2;
        for (let piece = 0; piece < pieces.splits.length; piece++) {
            const { volume, innerRadius } = pieces.shapes[piece];
            this.isLarge[piece] = pieces.splits[piece].length > 0 && volume >= leastArea * 2 * innerRadius;
            const mass = volume * volumeFactor * pool.settings.density;
            if (this.isLarge[piece]) this.leastImpulse = Math.min(this.leastImpulse, mass * SPLIT_SPEED);
        }
    }

    wouldSplit(slot: Slot, speed: number): boolean {
        return speed >= SPLIT_SPEED && this.isLarge[this.world.table.piece[slot]];
    }

    /** False if the piece has gone, is frozen or is shrinking away, or if the pool has grown all that it may. */
    split({ handle, speed, point }: PieceImpact): boolean {
        const { world, pool, pieces } = this, { table } = world;
        const slot = table.handles.slotOf(handle);
        if (slot === NO_SLOT || !table.has(slot, Flag.Simulates) || table.shrink[slot] < FULL_SIZE) return false;
        this.readPiece(slot);
        const origin = pieces.offsets[table.piece[slot]];
        unscaleAndUnrotate(subtract(offset, point, center), description);
        const fine = pieces.split(table.piece[slot], addScaled(offset, offset, origin, 1))!;
        if (pool.members.length + fine.length - 1 > pieces.count * MAX_GROWTH) return false;

        const expansion = Math.min(speed, SPLIT_SPEED * 2) * PARTING_FACTOR / table.radius[slot];
        const hasGravity = table.has(slot, Flag.Gravity);
        for (const piece of fine) {
            scaleAndRotate(subtract(offset, pieces.offsets[piece], origin), description);
            this.placePiece(piece);
            addScaled(linearVelocity, cross(linearVelocity, angularVelocity, offset), velocity, 1);
            addScaled(linearVelocity, linearVelocity, offset, expansion);
            description.piece = piece;
            const spawned = spawnInstance(world, pool, description);
            if (spawned !== NO_SLOT && !hasGravity) setInstanceGravity(world, spawned, false);
        }
        // This comes last, because it calls the game's listeners, which may do anything.
        removeInstance(world, slot, 'hit');
        return true;
    }

    /**
     * Sets `position` to `offset` from `center`, unless a collider is in between. A shard's tip may have sunk deeper
     * than the shard is thick, and from behind a mesh a fine piece would fall on.
     */
    private placePiece(piece: number): void {
        const { colliders } = this.world, { collisionGroup, collisionMask } = this.pool.settings;
        addScaled(position, center, offset, 1);
        if (!colliders?.raycast(center, offset, collisionGroup, collisionMask, hit)) return;
        const depth = -dot(offset, hit.normal) * (1 - hit.fraction);
        addScaled(position, position, hit.normal, depth + this.pieces.shapes[piece].innerRadius * largestFactor(scale));
        hit.collider = null;
    }

    /** Sets `center`, `velocity`, and all of `description` that fine pieces take over from a coarse one. */
    private readPiece(slot: Slot): void {
        const { world } = this, { table } = world;
        loadBodyPose(world, slot, center, rotation);
        load(velocity, table.linearVelocity, slot * 3);
        load(angularVelocity, table.angularVelocity, slot * 3);
        load(scale, table.scale, slot * 3);
        description.color = table.color[slot];
        description.lifetime = timeLeft(world, slot);
        description.lifetimeAction = timerActionOf(world, slot);
    }
}
