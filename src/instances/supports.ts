import { Bounds } from '../core/bounds';
import type { Handle, Slot } from '../core/handles';
import { NO_SLOT } from '../core/handles';
import type { Vector } from '../core/vector';
import { length, load, scale, vector } from '../core/vector';
import { gapBetween } from '../geometry/collide';
import { Solid } from '../geometry/solid';
import { Anchors } from './anchors';
import { SLEEP_SPEED, Vacancy, surfaceHit } from './data/backend';
import type { InstanceReason } from './data/events';
import { EVERYTHING } from './queries';
import { SolidQueue } from './data/solid-queue';
import { Zone } from './data/spatial-index';
import { Flag, State } from './data/table';
import type { World } from './data/world';

/** Metres. Nearer than this is lying against; a support that moves less has not gone. */
const CONTACT_GAP = 0.03;
const MAX_CREEP = 0.02;
const VACANCIES_PER_STEP = 1024;

const vacancy = new Solid();
const upper = new Solid();
const lower = new Solid();
const normal = vector();
const scratch = vector();
const region = new Bounds();

/**
 * Makes things fall when what held them up goes. Nothing records who rests on whom: a support
 * leaves a vacancy, which is a copy of its shape, and whatever lies on the vacancy is loosened.
 */
export class Supports {
    private readonly vacancies = new SolidQueue();
    /** Instances that can move while something may be lying on them, with their poses at the time. */
    private readonly anchors: Anchors;
    private readonly found: Handle[] = [];
    private readonly ground = surfaceHit();
    private subject = NO_SLOT;

    constructor(private readonly world: World) {
        this.anchors = new Anchors(world.table);
    }

    get queued(): number {
        return this.vacancies.size;
    }

    /** The instance is about to be removed or moved. */
    vacate(slot: Slot): void {
        const { table, bodies } = this.world;
        const mayCarry = this.anchors.delete(slot) || bodies.isSettled(slot) || this.isDrowsy(slot);
        if (mayCarry) this.vacancies.push(table.loadSolid(slot, vacancy));
    }

    /** One of the game's colliders has left this place. */
    vacateSolid(solid: Solid, kind: Vacancy): void {
        if (this.world.table.handles.alive > 0) this.vacancies.push(solid, kind);
    }

    /** Revives a stored or frozen instance, and with it whatever lies on it. */
    revive(slot: Slot, reason: InstanceReason): boolean {
        if (!this.world.transitions.revive(slot, reason)) return false;
        this.vacancies.push(this.world.table.loadSolid(slot, vacancy));
        return true;
    }

    /** Leaves a vacancy if, and only if, the instance goes on to move from where it is now. */
    watch(slot: Slot): void {
        if (!this.anchors.has(slot)) this.anchors.set(slot);
    }

    forget(slot: Slot): void {
        this.anchors.delete(slot);
    }

    /** Call when an instance has moved. */
    follow(slot: Slot): void {
        const { anchors } = this;
        if (!anchors.has(slot)) return;
        const radius = this.world.table.radius[slot];
        if (anchors.shiftOf(slot) + anchors.turnOf(slot) * radius < Math.min(MAX_CREEP, radius / 4)) return;
        this.vacancies.push(anchors.loadSolid(slot, vacancy));
        anchors.delete(slot);
    }

    /** Wakes or revives what reaches into a sphere. Returns how many that was. */
    wakeRegion(center: Vector, radius: number): number {
        const { queries, surroundings, table } = this.world;
        surroundings?.wake(region.clear().addSphere(center, radius));
        const loosened = queries.overlap(center, radius, EVERYTHING).filter((handle) => {
            const slot = table.handles.slotOf(handle);
            return slot !== NO_SLOT && this.canFall(slot) && this.loosen(slot);
        });
        return loosened.length;
    }

    /** Call before a step. A stack's whole collapse is worked out here at once, budget allowing. */
    update(): void {
        const { index, table } = this.world;
        const surroundings = this.world.surroundings!;
        // What has been thrown must not be taken for a support.
        const { realms } = this.world;
        for (let i = 0; i < realms.length; i++) realms[i].admission.sortArrivals();
        for (let n = 0; n < VACANCIES_PER_STEP && this.vacancies.size > 0; n++) {
            if (!index.hasResting && table.counts[State.Dynamic] === 0 && !surroundings.hasSleepers) {
                this.clear();
                return;
            }
            this.vacancies.shift(vacancy).addTo(region.clear(), CONTACT_GAP);
            surroundings.wake(region);
            index.searchBox(Zone.Resting | Zone.Bodies, region, this.collectIfOnVacancy);
            while (this.found.length > 0) {
                const slot = table.handles.slotOf(this.found.pop()!);
                if (slot === NO_SLOT || !this.canFall(slot)) continue;
                const { tag } = this.vacancies;
                const isDoubtful = tag === Vacancy.Inexact || (tag === Vacancy.Mobile && !table.isSolid(slot));
                if (!isDoubtful || table.state[slot] === State.Dynamic || !this.isHeldUp(slot)) this.loosen(slot);
            }
        }
    }

    clear(): void {
        this.vacancies.clear();
    }

    private readonly collectIfOnVacancy = (slot: Slot): boolean => {
        if (this.canFall(slot) && this.liesOn(slot, vacancy)) this.found.push(this.world.table.handles.handleOf(slot));
        return true;
    };

    private canFall(slot: Slot): boolean {
        const { table } = this.world;
        if (!this.world.hasWeight(slot) || !table.pool[slot].canSimulate) return false;
        if (table.state[slot] === State.Stored || this.isDrowsy(slot)) return true;
        return table.has(slot, Flag.Grounded) && table.has(slot, Flag.Simulates) && !this.anchors.has(slot);
    }

    /** Asleep, or so slow that Bullet may put it to sleep in the air as soon as its island loses its last mover. */
    private isDrowsy(slot: Slot): boolean {
        const { state, linearVelocity } = this.world.table;
        return state[slot] === State.Dynamic && length(load(normal, linearVelocity, slot * 3)) < SLEEP_SPEED;
    }

    private loosen(slot: Slot): boolean {
        const { table, transitions, flight } = this.world;
        if (table.state[slot] === State.Dynamic) {
            // Bullet wakes the rest of its island.
            table.setFlag(slot, Flag.PutToSleep, false);
            table.pool[slot].realm.tasks.wake(slot);
            return true;
        }
        if (table.state[slot] === State.Stored && !transitions.revive(slot, 'unsupported')) return false;
        if (this.isHeldUp(slot)) {
            // It may well stay where it is, and then the heap above it need not stir.
            this.watch(slot);
        } else {
            this.vacancies.push(table.loadSolid(slot, lower));
            flight.launch(slot);
        }
        return true;
    }

    private isHeldUp(slot: Slot): boolean {
        const { table, index, surroundings, up } = this.world;
        const { collisionGroup, collisionMask } = table.pool[slot].settings;
        scale(scratch, up, -1);
        scale(scratch, scratch, table.loadSolid(slot, upper).extent(scratch) + CONTACT_GAP);
        if (surroundings?.raycast(upper.position, scratch, collisionGroup, collisionMask, this.ground)) return true;

        this.subject = slot;
        index.searchBox(Zone.Bodies | Zone.Resting, upper.addTo(region.clear(), CONTACT_GAP), this.lookForSupport);
        return this.subject === NO_SLOT;
    }

    private readonly lookForSupport = (other: Slot): boolean => {
        const { table, bodies } = this.world;
        const steady = other !== this.subject && table.state[other] !== State.Pending && bodies.isSettled(other) &&
            table.pool[this.subject].realm.meets(other);
        if (steady && this.liesOn(this.subject, table.loadSolid(other, lower))) this.subject = NO_SLOT;
        return this.subject !== NO_SLOT;
    };

    private liesOn(slot: Slot, support: Solid): boolean {
        const gap = gapBetween(this.world.table.loadSolid(slot, upper), support, normal, CONTACT_GAP);
        if (gap > CONTACT_GAP) return false;
        // Shapes that touch have no normal between them, so it is taken from a smaller one. If even
        // that is inside, the support is a box around something hollow, and any part may have held it.
        if (gap <= 1e-4 && gapBetween(upper.shrink(0.8), support, normal) <= 0) return true;
        return this.world.holdsUp(normal);
    }
}
