import type { Slot } from '../core/handles';
import { IndexedHeap } from '../core/indexed-heap';
import { clamp, distance, length, load, vector } from '../core/vector';
import type { Viewpoint } from '../core/viewpoint';
import { apparentSize } from '../core/viewpoint';
import type { Collider } from './data/backend';
import type { Realm } from './realm';
import type { World } from './data/world';

/** Bodies are admitted up to one share of the budget and shed above another. The gap prevents hunting. */
const ADMIT_SHARE = 0.8;
const SHED_SHARE = 0.95;
/** Awake bodies that are allowed however slow the machine, so that what waits does get its turn. */
const LEAST_BODIES = 16;
/** What a sleeping or static body costs Bullet, in awake ones. */
const IDLE_WEIGHT = 0.1;
/** How much of each frame's measurement goes into the running means. */
const SMOOTHING = 0.1;
/** Flyers ranked in a frame, and bodies traded for better ones. */
const MAX_RANKED = 2048;
const MAX_TRADES = 8;
const OUT_OF_VIEW = 0.1;
/** The factor for what is near one of the game's moving bodies, and how many of those are looked at. */
const IN_THE_WAY = 30;
const MAX_PUSHERS = 8;
const MAX_EAGERNESS = 4;

const place = vector();

/**
 * Steers the time that a realm's instances cost toward `frameBudgetMs`, or `workerBudgetMs`. It keeps a
 * model (a fixed cost, and a cost for each awake body) and solves it for the number of bodies that fit.
 * With no integrator in the loop there is nothing to wind up or ring.
 */
export class Governor {
    viewpoints: readonly Viewpoint[] = [];
    /** 1 when relaxed. Under load auto-stop's thresholds are multiplied by it, and its wait divided. */
    eagerness = 1;
    private fixedMs = 0;
    /** Running means of the bodies' time and of their weighted number. They start from a guess. */
    private bodyMs = 0.2;
    private meanLoad = 16;
    private nextFlyer = 0;
    private readonly ranking = new IndexedHeap();
    private readonly pushers: Collider[] = [];
    private readonly claims = new Float64Array(MAX_TRADES);
    private readonly chosen: Slot[] = [];

    constructor(private readonly world: World, private readonly realm: Realm) {}

    get isOn(): boolean {
        return this.budgetMs > 0;
    }

    /** Awake bodies that the budget has time for; Infinity if there is no budget. */
    get allowance(): number {
        return this.bodiesWithin(ADMIT_SHARE);
    }

    /** The bodies in the world, counted in awake ones. */
    get load(): number {
        return this.realm.awake.size + this.idleLoad;
    }

    get room(): number {
        return this.allowance - this.realm.awake.size;
    }

    /** Takes in what a frame that simulated something cost: for bodies, and for all the rest. */
    observe(bodyMs: number, fixedMs: number): void {
        const { awake, flyers, admission } = this.realm;
        if (!this.isOn) {
            this.eagerness = 1;
            return;
        }
        // One pause of the garbage collector should not clear the world of bodies.
        const most = this.budgetMs * 2;
        const { load } = this;
        this.fixedMs += (Math.min(fixedMs, most) - this.fixedMs) * SMOOTHING;
        if (awake.size > 0) {
            const expectedMs = load * this.bodyMs / this.meanLoad;
            this.bodyMs += (Math.min(bodyMs, Math.max(most, expectedMs * 4)) - this.bodyMs) * SMOOTHING;
            this.meanLoad += (load - this.meanLoad) * SMOOTHING;
        }
        const wanted = awake.size + flyers.size + admission.waiting;
        const target = clamp(wanted / this.allowance, 1, MAX_EAGERNESS);
        this.eagerness =
            Math.abs(target - this.eagerness) < 0.01 ? target : this.eagerness + (target - this.eagerness) * 0.05;
    }

    /** Takes away the bodies that no longer fit, and those that are worth far less than what is flying. */
    shed(): void {
        const { bodies } = this.world, { awake, flyers } = this.realm;
        if (!this.isOn) return;
        this.findPushers();
        if (awake.size > this.bodiesWithin(SHED_SHARE)) {
            // Half at a time: the measurement that asked for it may have been a stray one.
            for (const slot of this.leastImportantBodies(Math.ceil(-this.room / 2))) bodies.shed(slot);
        } else if (this.room < MAX_TRADES && flyers.size > 0) {
            this.trade();
        }
    }

    /** Sets the best flyer against the worst body, and so on, for as long as the flyer is twice as important. */
    private trade(): void {
        const { claims } = this, flyers = this.chooseFlyers(MAX_TRADES)!, count = flyers.length;
        if (count === 0) return;
        for (let i = 0; i < count; i++) claims[i] = this.importance(flyers[count - 1 - i]);
        const worst = this.leastImportantBodies(count);
        for (let i = 0; i < worst.length; i++) {
            const slot = worst[worst.length - 1 - i];
            if (this.importance(slot) * 2 < claims[i]) this.world.bodies.shed(slot);
        }
    }

    /** The flyers most worth a body, best last, in a list that is reused. Null if there is no budget to spend. */
    chooseFlyers(count: number): Slot[] | null {
        if (!this.isOn) return null;
        const { flight } = this.world, { flyers } = this.realm;
        const ranked = Math.min(flyers.size, MAX_RANKED);
        for (let n = 0; n < ranked; n++) {
            const slot = flyers.slots[this.nextFlyer = (this.nextFlyer + 1) % flyers.size];
            if (flight.canHandOver(slot)) this.offer(slot, this.importance(slot), count);
        }
        return this.takeRanking();
    }

    /** Held instances get their bodies in the order of this: lowest first, within each class of importance. */
    rankHeld(slot: Slot): number {
        const height = this.world.heightOf(slot);
        return this.isOn ? height - Math.round(Math.log2(this.importance(slot)) / 2) * 1e7 : height;
    }

    /** Roughly its size on screen, and far more if the game is about to push it, which a flyer would not feel. */
    private importance(slot: Slot): number {
        const { viewpoints, pushers, world: { table } } = this, radius = table.radius[slot];
        load(place, table.position, slot * 3);
        const size = viewpoints.length > 0 ? apparentSize(viewpoints, place, radius, OUT_OF_VIEW) : radius;
        for (let i = 0; i < pushers.length; i++) {
            const { position, half, rounding } = pushers[i].solid;
            if (distance(place, position) < length(half) + rounding + radius * 2) return size * IN_THE_WAY;
        }
        return size;
    }

    private findPushers(): void {
        const { movers } = this.world.surroundings!;
        let count = 0;
        for (let i = 0; i < movers.length && count < MAX_PUSHERS; i++) {
            if (movers[i].moving) this.pushers[count++] = movers[i];
        }
        this.pushers.length = count;
    }

    /** Worst last, in the same list as `chooseFlyers`. */
    private leastImportantBodies(count: number): Slot[] {
        const { slots, size } = this.realm.awake;
        for (let i = 0; i < size; i++) this.offer(slots[i], -this.importance(slots[i]), count);
        return this.takeRanking();
    }

    /** Keeps the `count` highest scores. */
    private offer(slot: Slot, score: number, count: number): void {
        const { ranking } = this;
        if (ranking.size >= count && score <= ranking.peekKey()) return;
        ranking.set(slot, score);
        if (ranking.size > count) ranking.pop();
    }

    private takeRanking(): Slot[] {
        this.chosen.length = this.ranking.size;
        for (let i = 0; i < this.chosen.length; i++) this.chosen[i] = this.ranking.pop();
        return this.chosen;
    }

    private get idleLoad(): number {
        return (this.realm.bodyCount - this.realm.awake.size) * IDLE_WEIGHT;
    }

    private get budgetMs(): number {
        const { frameBudgetMs, workerBudgetMs } = this.world.budgets;
        return this.realm.isShared ? frameBudgetMs : workerBudgetMs;
    }

    private bodiesWithin(share: number): number {
        if (!this.isOn) return Infinity;
        const spareMs = this.budgetMs * share - this.fixedMs, msPerBody = Math.max(this.bodyMs, 1e-6) / this.meanLoad;
        return Math.max(Math.floor(spareMs / msPerBody - this.idleLoad), LEAST_BODIES);
    }
}
