import { Bounds } from '../../core/bounds';
import type { Slot } from '../../core/handles';
import { NO_SLOT } from '../../core/handles';
import type { Vector } from '../../core/vector';
import { load } from '../../core/vector';
import type { SolverBackend, SolverResults, Step } from '../../instances/data/backend';
import { Displacement, FateList } from '../../instances/data/backend';
import { Contact, ImpactList } from '../../instances/data/contacts';
import { Fate } from '../../instances/data/fate';
import type { SolverGroup } from '../../instances/data/group';
import type { Pool } from '../../instances/data/pool';
import type { Zone } from '../../instances/data/spatial-index';
import type { World } from '../../instances/data/world';
import { reapplyCommands } from '../../instances/state/commands';
import { recordImpact } from '../../instances/state/impacts';
import type { ColliderSource, SourceCollider } from '../collider-source';
import { ColliderBodies } from './collider-bodies';
import { CommandWriter } from './command-writer';
import type { Holdings } from './holdings';
import { Holding, canBeAimed } from './holdings';
import { Change, InstanceBodies } from './instance-bodies';
import { ImpactRow, StopKind } from './layout';
import type { PoolMaterial } from './materials';
import { Materials, stopKindOf } from './materials';
import { ShapeRegistry } from './shapes/shape-registry';
import type { Conditions } from './solver';
import { StandIns } from './stand-ins';

/** What a solver has to say after some steps. */
interface Outputs {
    readonly poses: Float32Array;
    readonly fates: Int32Array;
    readonly impacts: Float32Array;
}

const contact = new Contact();
const bounds = new Bounds();

/** Simulates a group in the plugin's own solver. A subclass says on which thread, and when. */
export abstract class SimdBackend implements SolverBackend {
    abstract readonly dueTime: number;
    /** Why the solver is of no more use. */
    failure: string | null = null;
    readonly holdings: Holdings;

    protected readonly commands = new CommandWriter();
    protected readonly bodies: InstanceBodies;
    protected readonly standIns: StandIns;
    protected readonly colliders: ColliderBodies;
    protected readonly results = { fates: new FateList(), impacts: new ImpactList() };
    private readonly materials = new Materials(this.commands);
    private readonly shapes = new ShapeRegistry(this.commands);
    private readonly conditions: Conditions;

    /** @param zones - Where the instances are that can be obstacles in it. */
    constructor(
        protected readonly world: World, protected readonly group: SolverGroup,
        private readonly source: ColliderSource, zones: Zone
    ) {
        const { commands, materials, shapes } = this;
        this.bodies = new InstanceBodies(world, group, commands, materials, shapes);
        this.holdings = this.bodies.holdings;
        this.standIns = new StandIns(world, group, this.bodies, zones);
        this.colliders = new ColliderBodies(source, commands, materials, shapes);
        this.conditions = {
            steps: 0, dt: 0, gravity: world.gravity, lostHeight: -Infinity, leadSteps: 0, leastSize: 0, viewpoints: []
        };
    }

    get shapeCount(): number {
        return this.shapes.size;
    }

    addResting(slot: Slot): void {
        this.standIns.noteResting(slot);
    }

    forget(slot: Slot): void {
        const holding = this.holdings.of(slot);
        if (holding === Holding.None) return;
        const isOverruled = holding === Holding.Awake || holding === Holding.Asleep || holding === Holding.Kinematic;
        this.bodies.note(slot, isOverruled ? Change.Replaced : Change.None);
    }

    displace(slot: Slot, how: Displacement): void {
        const holding = this.holdings.of(slot), isGone = how === Displacement.Gone;
        // A body that is aimed at its new place would sweep through all that lies between.
        const isReplaced = isGone || (how === Displacement.Jumped && canBeAimed(holding));
        if (holding !== Holding.None) this.bodies.note(slot, isReplaced ? Change.Replaced : Change.Moved);
        if (!isGone && this.world.table.isResting(slot)) this.standIns.noteResting(slot);
    }

    setMode(slot: Slot): void {
        this.bodies.note(slot, Change.None);
    }

    refresh(slot: Slot): void {
        if (this.holdings.of(slot) !== Holding.None) this.bodies.note(slot, Change.Refreshed);
    }

    refreshPool(pool: Pool): void {
        this.materials.markStale(pool);
    }

    push(slot: Slot): void {
        this.bodies.note(slot, Change.Pushed);
    }

    applyForce(slot: Slot, force: Vector, torque: Vector): void {
        this.bodies.noteForce(slot, force, torque);
    }

    sleep(slot: Slot): void {
        this.bodies.note(slot, Change.Replaced);
    }

    holdPose(slot: Slot): void {
        this.sleep(slot);
    }

    abstract beginStep(step: Step): void;

    abstract endStep(step: Step): SolverResults;

    destroy(): void {
        const { follows } = this.world.table;
        for (let slot = 0; slot < follows.length; slot++) {
            if (this.bodies.isFollowed(slot)) follows[slot] = 0;
        }
        this.colliders.destroy();
    }

    protected describeConditions(steps: number, dt: number, leadSteps: number): Conditions {
        const { conditions, group } = this;
        conditions.steps = steps;
        conditions.dt = dt;
        conditions.lostHeight = this.world.ground.lostHeight;
        conditions.leadSteps = leadSteps;
        conditions.leastSize = group.leastSize;
        conditions.viewpoints = group.timeBudget.viewpoints;
        return conditions;
    }

    /**
     * Writes all that has changed since the last steps. Returns whether the solver has anything to do.
     * @param behind - Seconds by which the end of the coming steps trails the engine's world.
     */
    protected writeCommands(seconds: number, behind: number): boolean {
        const { holdings, colliders, commands, world: { step } } = this;
        // The game has placed what is kinematic for the end of the frame.
        const leftOver = step.leftOver + step.timeLeft;
        // A body that is refreshed reads its material.
        this.materials.updatePools();
        this.bodies.writeCommands();
        this.bodies.writeSlides(seconds, behind + leftOver);
        this.materials.dropUnused();
        colliders.writeChanges();
        if (holdings.dynamicCount === 0) {
            colliders.skipMoves();
        } else {
            this.standIns.writeCommands(commands);
            colliders.writeMoves(seconds, behind, leftOver);
        }
        return commands.size > 0 || holdings.movingCount > 0;
    }

    /** Takes in what some steps have done, and moves the table's poses a share of the way to where they ended. */
    protected receive({ poses, fates, impacts }: Outputs, share: number): void {
        this.bodies.resumeFollowing();
        this.world.table.takePoses(poses, this.group.id, share, true);
        for (let at = 0; at < impacts.length; at += ImpactRow.Words) this.takeImpact(impacts, at);
        this.takeFates(fates);
        this.reapplyCommands();
        this.markMovingPools();
    }

    /** Between steps, when only the drawn poses change. */
    protected interpolate(poses: Float32Array, share: number): void {
        this.world.table.takePoses(poses, this.group.id, share, false);
        this.markMovingPools();
    }

    protected takeFates(fates: Int32Array): void {
        for (let at = 0; at < fates.length; at += 2) {
            if (fates[at + 1] >= 0) this.takeFate(fates[at], fates[at + 1]);
            else this.wakeCollider(this.colliders.colliderOf(fates[at + 1]));
        }
    }

    private takeFate(fate: Fate, slot: Slot): void {
        const { world, bodies, holdings } = this, isCurrent = this.isCurrent(slot);
        if (fate === Fate.Dropped) {
            if (bodies.isFollowed(slot)) world.table.follows[slot] = 0;
            holdings.delete(slot);
            return;
        }
        const holding = this.holdingAfter(fate, slot);
        if (holding !== Holding.None) holdings.change(slot, holding);
        // The instance may not take the state that the solver expects.
        if (holding !== Holding.None && fate !== Fate.Woke && fate !== Fate.Slept) bodies.note(slot, Change.None);
        if (!isCurrent) return;
        if (fate === Fate.Slept || fate === Fate.Stopped) reapplyCommands(world, slot);
        this.results.fates.add(fate, world.table.handles.handleOf(slot));
    }

    private holdingAfter(fate: Fate, slot: Slot): Holding {
        switch (fate) {
            case Fate.Woke: return Holding.Awake;
            case Fate.Slept: return Holding.Asleep;
            case Fate.Struck:
            case Fate.Unsupported: return Holding.Revived;
            case Fate.Stopped: {
                const { autoStop } = this.holdings.materialOf(slot).pool.settings;
                return stopKindOf(autoStop) === StopKind.Revivable ? Holding.Revivable : Holding.Fixed;
            }
            default: return Holding.None;
        }
    }

    /** Whether what the solver says of a body still holds for the instance in its slot. */
    private isCurrent(slot: Slot): boolean {
        return (this.bodies.changesOf(slot) & (Change.Replaced | Change.Moved)) === 0;
    }

    private wakeCollider(collider: SourceCollider | null): void {
        if (collider) this.source.wake(collider.solid.addTo(bounds.clear()));
    }

    private takeImpact(rows: Float32Array, at: number): void {
        const slot = rows[at + ImpactRow.Id], otherId = rows[at + ImpactRow.OtherId];
        contact.slot = slot | 0;
        contact.other = otherId < 0 ? NO_SLOT : otherId | 0;
        contact.collider = otherId < 0 ? this.colliders.colliderOf(otherId) : null;
        contact.impulse = rows[at + ImpactRow.Impulse];
        contact.speed = rows[at + ImpactRow.Speed];
        load(contact.point, rows, at + ImpactRow.Point);
        load(contact.normal, rows, at + ImpactRow.Normal);
        const isThere = (each: Slot): boolean => (this.bodies.changesOf(each) & Change.Replaced) === 0;
        if (isThere(contact.slot) && (otherId < 0 ? contact.collider : isThere(contact.other))) {
            recordImpact(this.world, this.results.impacts, contact);
        }
        contact.collider = null;
    }

    /** The poses have brought velocities that lack the commands which are still waiting. */
    private reapplyCommands(): void {
        const { slots, size } = this.group.commands.records;
        for (let i = 0; i < size; i++) {
            const isMoving = this.holdings.of(slots[i]) === Holding.Awake;
            if (isMoving && this.bodies.isFollowed(slots[i])) reapplyCommands(this.world, slots[i]);
        }
    }

    private markMovingPools(): void {
        const { world, group, materials } = this;
        if (this.holdings.movingCount === 0) return;
        world.index.markAllMoved(group.awake);
        if (group === world.fastGroup) world.index.markAllMoved(world.flyers);
        materials.moving.forEach(markPoolMoved);
    }
}

function markPoolMoved({ pool }: PoolMaterial): void {
    pool.sink?.moveAll();
}
