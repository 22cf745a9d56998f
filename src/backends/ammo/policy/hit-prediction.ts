import { Bounds } from '../../../core/bounds';
import type { Slot } from '../../../core/handles';
import { NO_SLOT } from '../../../core/handles';
import { SlotQueue } from '../../../core/slot-queue';
import type { Vector } from '../../../core/vector';
import { addScaled, dot, length, load, scale, vector } from '../../../core/vector';
import { gapBetween, overlaps, sweep } from '../../../geometry/collide';
import { ShapeKind } from '../../../geometry/shape';
import { Solid } from '../../../geometry/solid';
import { tryAddBody } from '../../../instances/actions/add-body';
import { reviveAlone } from '../../../instances/actions/convert';
import { becomeGuest, launch } from '../../../instances/actions/guests';
import type { Collider } from '../../../instances/data/colliders';
import { FROM_ABOVE } from '../../../instances/data/contact-rules';
import type { Contact } from '../../../instances/data/contacts';
import { Zone } from '../../../instances/data/spatial-index';
import { BodyMode, Flag, State } from '../../../instances/data/states';
import type { World } from '../../../instances/data/world';
import { countProxies } from '../../../instances/state/bodies';
import { groupOf, isVisibleTo, ploughs } from '../../../instances/state/predicates';
import { noteAwake } from '../../../instances/state/rest';
import { watchSupport } from '../../../instances/state/supports';
import type { ContactListener } from '../contacts';

/** A stored instance is tested at this share of its size, so that lying on it or brushing it is no hit. */
const TARGET_SHARE = 0.9;
/** A target that the striker is already in shrinks by this, up to so many times, until they are apart. */
const RETREAT_SHARE = 0.7;
const MAX_RETREATS = 4;
/** Metres a second. Slower than this, only a steady push counts. */
const LEAST_SPEED = 0.05;

const striker = new Solid();
const target = new Solid();
const velocity = vector();
const path = vector();
const normal = vector();
const region = new Bounds();

/**
 * Revives stored instances that are hit hard. A hit is predicted, and the instance revived before the step: afterwards
 * the striker would already have stopped dead against a static proxy. A solver's sleepers are woken likewise.
 */
export class HitPrediction implements ContactListener {
    listening = false;
    private readonly struck = new SlotQueue();
    private readonly movedKinematics = new SlotQueue();

    constructor(private readonly world: World) {}

    /**
     * @param slack - Metres that the mover may go before it is considered again.
     * @param horizon - Seconds that the coming step will take it on.
     */
    considerInstance(mover: Slot, slot: Slot, slack: number, horizon: number): void {
        const { table } = this.world;
        // A worker does not have the striker, which would pass through what it had revived there.
        if (table.pool[slot].group.traits.isAsync || !this.canRevive(slot)) return;
        const speed = length(load(velocity, table.linearVelocity, mover * 3));
        if (speed < LEAST_SPEED || ploughs(this.world, slot, mover)) return;
        const massRatio = table.massOf(mover) / table.massOf(slot);
        if (ploughs(this.world, mover, slot)) {
            scale(path, velocity, horizon * 2 + slack / speed);
            const fraction = sweep(table.loadSolid(mover, striker), path, table.loadSolid(slot, target), normal);
            if (fraction <= 1) this.struck.add(slot);
        } else if (this.isHard(slot, speed * massRatio)) {
            this.predict(table.loadSolid(mover, striker), velocity, massRatio, slack, horizon, slot);
        }
    }

    considerCollider(collider: Collider, slot: Slot, horizon: number): void {
        if (!collider.moving || !this.canRevive(slot)) return;
        if (collider.mode === BodyMode.Dynamic) {
            if (length(collider.velocity) < LEAST_SPEED) return;
            const massRatio = collider.mass / this.world.table.massOf(slot);
            this.predict(collider.solid, collider.velocity, massRatio, 0, horizon, slot);
        } else if (collider.isExact) {
            // Nothing stops a kinematic body, so it is enough to look back along the way that it has come.
            scale(path, collider.velocity, -horizon);
            if (sweep(collider.solid, path, this.targetOf(slot), normal) <= 1) this.struck.add(slot);
        }
    }

    /** Revives light debris that a collider is about to touch. */
    considerKick({ moving, solid, velocity: motion }: Collider, slot: Slot, horizon: number): void {
        scale(path, motion, horizon * 2);
        if (moving && sweep(solid, path, this.world.table.loadSolid(slot, target), normal) <= 1) this.struck.add(slot);
    }

    /** Has an instance revived before the step, however lightly it is hit. */
    strike(slot: Slot): void {
        this.struck.add(slot);
    }

    /** A kinematic instance has been moved, perhaps into stored ones. */
    noteKinematicMove(slot: Slot): void {
        this.movedKinematics.add(slot);
    }

    /** A steady push has no speed to predict from: a car that starts against rubble, or shoves some ahead of it. */
    onContact({ slot, other, collider, normal: push, impulse }: Contact): void {
        if (!this.canRevive(slot) || (other !== NO_SLOT && ploughs(this.world, slot, other))) return;
        const isSideways = dot(push, this.world.up) > -FROM_ABOVE;
        // A kinematic mesh or compound is known only by its box, so it has to be seen to touch.
        const isHit = collider?.mode === BodyMode.Kinematic
            ? collider.moving && !collider.isExact
            : isSideways && impulse > 0 && this.isHard(slot, impulse / this.world.table.massOf(slot));
        if (isHit) this.struck.add(slot);
    }

    /** Call before a step, once the movers have been considered. */
    reviveStruck(): void {
        const { world, movedKinematics, struck } = this;
        this.listening = countProxies(world) > 0 && (movedKinematics.size > 0 || this.anyColliderMoves());
        while (movedKinematics.size > 0) this.strikeOverlapped(movedKinematics.shift());
        while (struck.size > 0) this.revive(struck.shift());
    }

    /** Whatever body it gets, its proxy must be gone before the step. */
    private revive(slot: Slot): void {
        const { world } = this, { table } = world;
        if (!this.canRevive(slot)) return;
        if (table.state[slot] === State.Stored && !reviveAlone(world, slot, 'hit')) return;
        watchSupport(world, slot);
        table.setFlag(slot, Flag.PutToSleep, false);
        if (table.state[slot] === State.Dynamic) {
            noteAwake(world, slot);
            groupOf(world, slot).backend!.push(slot);
        } else if (!tryAddBody(world, slot)) {
            if (groupOf(world, slot) === world.sharedGroup) becomeGuest(world, slot);
            launch(world, slot);
        }
    }

    private anyColliderMoves(): boolean {
        const { movers } = this.world.colliders!;
        for (let i = 0; i < movers.length; i++) {
            if (movers[i].moving) return true;
        }
        return false;
    }

    private strikeOverlapped(kinematic: Slot): void {
        const { world } = this, { table, index } = world;
        if (table.body[kinematic] !== BodyMode.Kinematic) return;
        const isMesh = table.loadSolid(kinematic, striker).shape.kind === ShapeKind.Mesh;
        index.searchBox(Zone.Resting, striker.addTo(region.clear()), (slot) => {
            if (!this.canRevive(slot) || !isVisibleTo(world, groupOf(world, kinematic), slot)) return true;
            this.targetOf(slot);
            if (isMesh ? overlaps(target, striker) : overlaps(striker, target)) this.struck.add(slot);
            return true;
        });
    }

    private predict(solid: Solid, motion: Vector, massRatio: number, slack: number, horizon: number, slot: Slot): void {
        const { table, up } = this.world;
        const reach = slack + table.radius[slot] * (1 - TARGET_SHARE);
        scale(path, motion, horizon * 2);
        addScaled(path, path, motion, reach / length(motion));
        const fraction = sweep(solid, path, this.targetOf(slot), normal);
        if (fraction > 1) return;
        if (fraction === 0) findOverlapNormal(solid);
        // The ground takes the weight of a hit from above; only its speed can dislodge anything. It dislodges nothing
        // that would move in a solver, since the striker would then go through that.
        const mostFromAbove = groupOf(this.world, slot) === this.world.sharedGroup ? 1 : 0;
        const leverage = dot(normal, up) > FROM_ABOVE ? Math.min(massRatio, mostFromAbove) : massRatio;
        const closingSpeed = -dot(motion, normal);
        if (closingSpeed >= LEAST_SPEED && this.isHard(slot, closingSpeed * leverage)) this.struck.add(slot);
    }

    private targetOf(slot: Slot): Solid {
        return this.world.table.loadSolid(slot, target).shrink(TARGET_SHARE);
    }

    /** A grounded instance is in the striker's way just as a stored one is. */
    canRevive(slot: Slot): boolean {
        const { table } = this.world;
        if (table.has(slot, Flag.Grounded)) return table.has(slot, Flag.Simulates);
        return table.state[slot] === State.Stored && table.isSolid(slot) && table.pool[slot].canSimulate;
    }

    private isHard(slot: Slot, speed: number): boolean {
        return speed >= this.world.table.pool[slot].settings.rubble.reviveSpeed;
    }
}

/** Solids that overlap have no normal, and a guess can take a landing that has sunk a little for a side blow. */
function findOverlapNormal(solid: Solid): void {
    for (let i = 0; i < MAX_RETREATS; i++) {
        if (gapBetween(solid, target.shrink(RETREAT_SHARE), normal) > 0) return;
    }
}
