import { Bounds } from '../../../core/bounds';
import { NO_SLOT } from '../../../core/handles';
import { ZERO, addScaled, distance, length, load, save, scale, subtract, vector } from '../../../core/vector';
import { STACKED_BYTES } from '../../../engine/physics-heap';
import type { Solid } from '../../../geometry/solid';
import { surfaceHit } from '../../../instances/data/colliders';
import { BodyMode } from '../../../instances/data/states';
import type { AmmoCollider } from '../collider';
import { BodyMember } from '../native-body';
import { PairFilter } from '../pair-filter';
import { ORIGIN } from '../transform';
import { CollisionFlag } from '../types';
import type { PolicyContext } from './context';
import { INSIDE_SHARE, PAIR_BYTES, TOUCHING_BYTES } from './pair-memory';

/** So many bodies at one point fit in the room that is always left for the game. */
const HARMLESS = 32;
/** Substeps between two counts of the crowd's pairs, in which Bullet drops those that have parted. */
const RECOUNT = 12;
/** A collider that is this many times a body's size is scenery to it, wherever its centre is. */
const SCENERY_RATIO = 3;
/** Metres by which Bullet widens a box. */
const BOX_MARGIN = 0.02;
/** The share of its inner radius by which a member's centre stops short of the scenery. */
const CLEARANCE_SHARE = 0.5;
const NOT_DYNAMIC = CollisionFlag.Static | CollisionFlag.Kinematic | CollisionFlag.NoResponse;

interface Member {
    /** Decides its team. */
    readonly number: number;
    /** Its half of what its pairs would take, if it met everything. */
    bytes: number;
}

const box = new Bounds();
const otherBox = new Bounds();
const path = vector();

/**
 * Parts simulated props, and the game's other dynamic bodies, that have been put inside each other: the crowd. Their
 * pairs would fill Ammo's heap, and they would press each other through the floor.
 *
 * A body that is added or teleported gets no pairs until the next substep, by when the game has placed it. A crowd
 * whose pairs do not fit is then dealt into teams. A member meets its own team and all that is outside the crowd, so
 * each team pushes itself apart, and teams merge as the crowd thins. Static props at the same point are members too.
 */
export class Crowds {
    private readonly filter: PairFilter;
    /** Both are by the bodies' words in the heap. */
    private readonly arrivals = new Set<number>();
    private readonly members = new Map<number, Member>();
    /** A power of two. */
    private teams = 1;
    private nextNumber = 0;
    private substepsToRecount = 0;
    /** True from the review before a substep to the substep's end. */
    private isPairing = false;
    private hasHeldPairs = false;
    /** The count under way. */
    private subject: AmmoCollider | null = null;
    private bytes = 0;
    private isInside = false;
    private readonly hit = surfaceHit();

    constructor(private readonly context: PolicyContext) {
        const { memory, world } = context.bodies;
        this.filter = new PairFilter(memory, world, (a, b) => this.mayPair(a, b));
    }

    /** Call before a substep, and before room is made for it. */
    beforeStep(): void {
        this.context.colliders.arrivals.forEach(this.noteArrival);
        this.isPairing = true;
        const isDue = this.members.size > 0 && --this.substepsToRecount <= 0;
        if (isDue || this.arrivals.size > 0) this.review(isDue);
        this.filter.setEnabled(this.teams > 1);
    }

    afterSubstep(): void {
        this.members.forEach(this.keepOutOfScenery);
        this.holdPairs();
    }

    /** Call when the game has added a body. */
    holdPairs(): void {
        const { mobile, arrivals } = this.context.colliders;
        this.isPairing = false;
        this.filter.setEnabled(Math.max(mobile.length, arrivals.size) > HARMLESS);
    }

    destroy(): void {
        this.filter.destroy();
    }

    private mayPair(wordA: number, wordB: number): boolean {
        if (this.isPairing) {
            const a = this.members.get(wordA), b = this.members.get(wordB);
            return !a || !b || (a.number - b.number) % this.teams === 0;
        }
        const { memory, store } = this.context.bodies, heap = memory.ammo.HEAP32;
        if (store.slotAt(heap, wordA) !== NO_SLOT || store.slotAt(heap, wordB) !== NO_SLOT) return true;
        const isFirstHeld = this.hold(wordA), isSecondHeld = this.hold(wordB);
        return !isFirstHeld && !isSecondHeld;
    }

    /** Holds back the pairs of a body, if it is dynamic. It may be on its way into the world, and no collider yet. */
    private hold(word: number): boolean {
        const { ammo, layout } = this.context.bodies.memory;
        if (ammo.HEAP32[word + layout.activation + BodyMember.Flags] & NOT_DYNAMIC) return false;
        this.arrivals.add(word);
        return this.hasHeldPairs = true;
    }

    private readonly noteArrival = ({ mode, word }: AmmoCollider): void => {
        if (mode === BodyMode.Dynamic) this.arrivals.add(word);
    };

    /** @param isDue - Whether to count the whole crowd again, and let its teams merge. */
    private review(isDue: boolean): void {
        const { arrivals, members, teams, context: { colliders, heap } } = this;
        const granted = this.crowdBytes / teams;
        if (isDue) for (const word of members.keys()) arrivals.add(word);
        for (const word of arrivals) this.count(word);
        this.teams = this.countTeams(isDue ? teams / 2 : teams);
        if (isDue || this.teams > teams) this.substepsToRecount = RECOUNT;
        heap.promise(Math.max(this.crowdBytes / this.teams - granted, 0));
        this.filter.setEnabled(this.teams > 1);
        for (const word of arrivals) {
            const native = colliders.at(word)?.native;
            if (native && (this.hasHeldPairs || teams > 1)) this.filter.findPairs(native);
            if (this.teams < teams) native?.activate();
        }
        arrivals.clear();
        this.hasHeldPairs = false;
    }

    private get crowdBytes(): number {
        let total = 0;
        for (const { bytes } of this.members.values()) total += bytes;
        return total;
    }

    /** The crowd may have half of the room, beyond what is kept for each simulated prop. */
    private countTeams(least: number): number {
        const { members, context: { colliders, heap } } = this;
        if (members.size === 0) return 1;
        const kept = Math.min(members.size, colliders.mobile.length) * STACKED_BYTES;
        const room = kept + Math.max(heap.roomForColliders, 0) / 2;
        return Math.max(2 ** Math.ceil(Math.log2(this.crowdBytes / room)), least, 1);
    }

    /** A body is in the crowd while it is inside another dynamic one, or has more pairs than in a tight stack. */
    private count(word: number): void {
        const { members, context: { colliders } } = this, collider = this.subject = colliders.at(word);
        this.bytes = 0;
        this.isInside = false;
        if (collider) {
            const { solid, radius, group, mask } = collider;
            solid.addTo(box.clear(), BOX_MARGIN * 2);
            colliders.rays.forEachAlong(solid.position, ZERO, radius, group, mask, this.addNeighbour);
        }
        this.subject = null;
        if (!this.isInside && this.bytes <= STACKED_BYTES) members.delete(word);
        else members.set(word, { number: members.get(word)?.number ?? this.nextNumber++, bytes: this.bytes });
    }

    /** Returns the fraction of the path that is still of interest: all of it. */
    private readonly addNeighbour = (other: AmmoCollider): number => {
        const { solid, mode, radius } = this.subject!, isDynamic = other.mode === BodyMode.Dynamic;
        if (other === this.subject || (!isDynamic && mode !== BodyMode.Dynamic)) return 1;
        const reach = (innerRadiusOf(solid) + innerRadiusOf(other.solid)) * INSIDE_SHARE;
        const isInside = distance(solid.position, other.solid.position) < reach;
        if (!isDynamic && (!isInside || other.radius > radius * SCENERY_RATIO)) return 1;
        if (!isDynamic) this.arrivals.add(other.word);
        this.isInside ||= isInside && other.mode === mode;
        if (isInside) this.bytes += TOUCHING_BYTES / 2;
        else if (other.solid.addTo(otherBox.clear()).intersects(box)) this.bytes += PAIR_BYTES / 2;
        return 1;
    };

    /** Takes a member back along its way, if that has brought its centre up to a static collider or through one. */
    private readonly keepOutOfScenery = (_: Member, word: number): void => {
        const { hit, context: { colliders, bodies: { memory: { ammo, layout } } } } = this;
        const collider = colliders.at(word), origin = word + layout.transform + ORIGIN;
        if (collider?.mode !== BodyMode.Dynamic || collider.isAsleep) return;
        const { lastPose: { position: start }, solid, group, mask } = collider;
        const travel = length(subtract(path, load(path, ammo.HEAPF32, origin), start));
        if (travel === 0) return;
        const clearance = innerRadiusOf(solid) * CLEARANCE_SHARE, reach = travel + clearance;
        if (!colliders.raycast(solid.position, scale(path, path, reach / travel), group, mask, hit)) return;
        hit.collider = null;
        save(ammo.HEAPF32, origin, addScaled(path, start, path, Math.max(hit.fraction - clearance / reach, 0)));
    };
}

function innerRadiusOf({ half, rounding }: Solid): number {
    return Math.min(half.x, half.y, half.z) + rounding;
}
