import type { Slot } from '../../core/handles';
import type { Quaternion } from '../../core/quaternion';
import { loadQuaternion } from '../../core/quaternion';
import type { Vector } from '../../core/vector';
import { length, load, vector } from '../../core/vector';
import type { GuestHost, SolverResults, Step } from '../../instances/data/backend';
import { STILL_SPEED } from '../../instances/data/colliders';
import { PoseRow } from '../../instances/data/pose-row';
import { Zone } from '../../instances/data/spatial-index';
import type { World } from '../../instances/data/world';
import { speedOf } from '../../instances/state/velocity';
import type { ColliderSource } from '../collider-source';
import { SimdBackend } from './backend';
import { Holding } from './holdings';
import { Change } from './instance-bodies';
import { Output } from './layout';
import { Solver } from './solver';
import { warmUp } from './warm-up';

/** Rounds in which a step may ask for regions. A body that a round revives asks for more. */
const MAX_ROUNDS = 4;

const position = vector();
const angularVelocity = vector();

/** The backend of `simulation: 'fast'`, and of the instances that wait for Ammo: the solver, within the frame. */
export class LocalBackend extends SimdBackend implements GuestHost {
    private readonly solver: Solver;
    private hasRun = false;

    constructor(world: World, colliders: ColliderSource, module: WebAssembly.Module) {
        const solver = new Solver(module);
        super(world, world.fastGroup, colliders, Zone.Resting | Zone.Bodies);
        this.solver = solver;
        // A warm-up gains nothing once instances are waiting for their first step.
        if (world.guests.size + world.fastGroup.arrivals.size === 0) warmUp(module);
        for (let i = 0; i < world.guests.size; i++) this.setMode(world.guests.slots[i]);
    }

    get dueTime(): number {
        return this.world.step.timeLeft;
    }

    get bytes(): number {
        return this.solver.exports.bytesUsed();
    }

    get farthestLead(): number {
        return this.failure ? 0 : this.solver.exports.farthestMove();
    }

    readPose(slot: Slot, outPosition: Vector, outRotation: Quaternion): boolean {
        if (this.failure || !this.hasMoved(slot) || !this.solver.exports.reportPose(slot)) return false;
        const row = this.solver.takeFloats(Output.Poses);
        load(outPosition, row, PoseRow.Position);
        loadQuaternion(outRotation, row, PoseRow.Rotation);
        return true;
    }

    hasMoved(guest: Slot): boolean {
        return this.bodies.isFollowed(guest) && (this.bodies.changesOf(guest) & Change.Moved) === 0;
    }

    hasMoverBeneath(guest: Slot): boolean {
        return this.hasMoved(guest) && this.solver.exports.hasMoverBeneath(guest) !== 0;
    }

    beginStep({ substeps, substepTime, substepsLeft }: Step): void {
        const { solver } = this;
        if (substeps === 0 || this.failure) return;
        if (this.holdings.dynamicCount > 0) this.followAmmo();
        else this.dropFollowers();
        this.hasRun = this.writeCommands(substepTime, 0) || !solver.exports.isIdle();
        if (!this.hasRun) return;
        try {
            solver.configure(this.describeConditions(1, substepTime, 0));
            solver.execute(this.commands.take(), 1);
            if (!solver.exports.isIdle()) this.step();
            if (substepsLeft === 0) solver.exports.clearForces();
        } catch (error) {
            this.failure = solver.explainTrap(error);
        }
    }

    endStep({ lag, substepTime }: Step): SolverResults {
        const { solver, hasRun } = this;
        this.hasRun = false;
        if (this.failure || !(hasRun || this.holdings.movingCount > 0)) return this.results;
        try {
            solver.exports.report(lag / substepTime);
        } catch (error) {
            this.failure = solver.explainTrap(error);
            return this.results;
        }
        const poses = solver.takeFloats(Output.Poses);
        if (hasRun) this.receive({ poses, fates: solver.takeFates(), impacts: solver.takeFloats(Output.Impacts) }, 1);
        else this.interpolate(poses, 1);
        return this.results;
    }

    private step(): void {
        const { solver, standIns } = this;
        solver.exports.collide();
        for (let n = 0; n < MAX_ROUNDS && standIns.answer(solver.takeFloats(Output.Regions)); n++) {
            this.bodies.writeCommands();
            solver.execute(this.commands.take(), 0);
            solver.exports.collideAgain();
        }
        solver.exports.solve();
        // Only stand-ins that were dropped. The next step may ask for them again.
        this.takeFates(solver.takeFates());
    }

    /** Followers with nothing to push are not kept up to date, and would stand where Ammo's bodies no longer are. */
    private dropFollowers(): void {
        const { bodies, holdings, world: { sharedGroup: { awake } } } = this;
        for (let i = 0; i < awake.size; i++) {
            if (holdings.of(awake.slots[i]) === Holding.Follower) bodies.remove(awake.slots[i]);
        }
    }

    /** Ammo's moving instances push the solver's, and bear them, as the game's bodies do. */
    private followAmmo(): void {
        const { bodies, holdings, world: { table, step, sharedGroup: { awake } } } = this;
        for (let i = 0; i < awake.size; i++) {
            const slot = awake.slots[i], radius = table.radius[slot], speed = speedOf(table, slot);
            if (holdings.of(slot) !== Holding.None) {
                const rimSpeed = length(load(angularVelocity, table.angularVelocity, slot * 3)) * radius;
                if (speed + rimSpeed > STILL_SPEED) bodies.note(slot, Change.Moved);
            } else if (holdings.movingCount > 0) {
                const { x, y, z } = load(position, table.position, slot * 3);
                const reach = radius + speed * step.substepTime * 2;
                if (this.solver.exports.isNearMotion(x, y, z, reach)) bodies.note(slot, Change.None);
            }
        }
    }
}
