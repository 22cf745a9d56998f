import type { AppBase } from 'playcanvas';
import { AmmoBackend } from '../backends/ammo/backend';
import { GameColliders } from '../backends/ammo/colliders';
import { DEFAULT_HEAP_MEGABYTES } from '../backends/ammo/heap-gauge';
import type { Step } from '../backends/ammo/stepper';
import { logWarning } from '../core/log';
import { explainMissingWorld, findEngineWorld, physicsTimeScale } from '../engine/physics-world';
import { Viewpoints } from '../engine/viewpoints';
import type { Realm } from '../instances/realm';
import { BodyMode, State } from '../instances/data/table';
import type { World } from '../instances/data/world';
import type { Props } from '../destruction/breakables/props';
import type { DebugLines } from '../render/debug-lines';
import type { Renderer } from '../render/renderer';
import { Workers } from './workers';

/** Milliseconds that instances took in a frame, by phase. */
export class FrameTimes {
    /** Admission, commands to bodies, temporary bodies and lost supports. */
    commit = 0;
    /** Their share of Bullet's step. */
    step = 0;
    /** Reading poses, those of workers too. */
    poses = 0;
    /** Ballistic flight. */
    flight = 0;
    /** Auto-stop, safety rules, lifetimes, hit senders, freeing bodies, and the game's listeners. */
    rules = 0;
    /** Writing and uploading instance buffers. */
    draw = 0;
}

/** The order of work in a frame. docs/architecture.md says why it is this order. */
export class Frame {
    clock = (): number => performance.now();
    heapMegabytes = DEFAULT_HEAP_MEGABYTES;
    backend: AmmoBackend<GameColliders> | null = null;
    props: Props | null = null;
    /** True while Bullet steps, when only collision callbacks run. */
    inStep = false;
    readonly workers: Workers;
    /** The last whole frame. Its `draw` is that of the frame before, since drawing comes after the tick. */
    times = new FrameTimes();
    private current = new FrameTimes();
    private lapStart = 0;
    /** Simulation seconds since the last tick and the last draw, and whether Bullet was called, and simulated any. */
    private elapsed = 0;
    private undrawnTime = 0;
    private stepped = false;
    private simulated = false;
    /** The part of `poses` that was for workers, and so is no cost of the shared world's bodies. */
    private workerPoses = 0;
    /** The realm that has the first claim on this frame's budgets. They take turns. */
    private firstRealm = 0;
    private warned = false;
    private readonly viewpoints: Viewpoints;

    constructor(
        private readonly app: AppBase, private readonly world: World,
        private readonly renderer: Renderer, private readonly lines: DebugLines
    ) {
        this.viewpoints = new Viewpoints(app);
        this.workers = new Workers(world);
        this.connect();
    }

    /** On the app's `update` event, which follows the physics step. */
    tick(dt: number): void {
        const { world } = this;
        if (!this.backend) this.waitForPhysics(dt);
        this.lap();
        // A force is for the frame in which it is applied, even one in which physics is paused.
        if (!this.stepped) world.pushes.dropForces();
        world.safety.update(this.elapsed);
        world.stopping.update(this.elapsed);
        world.lifetimes.update();
        this.props?.tick();
        // A paused world is not stepped, but what is placed in it should still be there for rays to hit.
        if (this.backend && this.elapsed === 0) world.shared.admission.admit();
        this.backend?.reap(false);
        world.events.deliver();
        this.current.rules += this.lap();
        this.undrawnTime += dt;
        this.roll();
    }

    /** On the app's `prerender` event. */
    draw(): void {
        this.lap();
        this.world.draw();
        this.renderer.upload();
        this.current.draw += this.lap();
        this.lines.draw(this.undrawnTime);
        this.undrawnTime = 0;
    }

    destroy(): void {
        const { world } = this;
        this.workers.destroy();
        this.backend?.destroy();
        this.backend = world.shared.backend = world.surroundings = world.visibleBodies = null;
    }

    private beforeStep(step: Step): void {
        const { world, workers } = this, { realms } = world, backend = this.backend!;
        this.lap();
        this.props?.beforeStep();
        if (step.worldChanged) {
            world.setGravity(step.gravity);
            world.flight.relaunchAll();
        }
        backend.heap.megabytes = this.heapMegabytes;
        world.shared.stepTime = Math.max(step.simulated, step.fixedTimeStep);
        world.impacts.prepare();
        if (realms.length > 1) {
            this.current.commit += this.lap();
            workers.receive(step, backend.colliders, this.heapMegabytes);
            this.workerPoses += this.lap();
        }

        world.pushes.commitForces(step.dt);
        world.supports.update();
        for (let i = 0; i < realms.length; i++) this.commit(realms[(this.firstRealm + i) % realms.length], step);
        if (step.simulated > 0) {
            world.hits.carryOut();
            world.shared.heapGuard.update();
            world.shared.tunnels.beforeStep();
        }
        workers.send(this.heapMegabytes);
        this.inStep = true;
        this.props?.falls.beforeStep();
        this.current.commit += this.lap();
    }

    /** Decides which bodies a realm's next step has, and gives them their commands. */
    private commit(realm: Realm, step: Step): void {
        const simulated = realm.isShared ? step.simulated : this.workers.dueFor(realm);
        if (!realm.isShared && simulated === 0) {
            realm.admission.sortArrivals();
            return;
        }
        if (realm.governor.isOn) realm.governor.viewpoints = this.viewpoints.read();
        realm.governor.shed();
        realm.admission.admit();
        if (simulated === 0) return;
        realm.tasks.run(simulated);
        realm.rubble.update();
    }

    private afterStep(step: Step): void {
        const { world } = this;
        this.current.step += this.lap() * this.shareOfStep();
        world.time += step.dt;
        this.elapsed += step.dt;
        this.stepped = true;
        this.simulated ||= step.simulated > 0;
        world.shared.readResults();
        this.current.poses += this.lap();
        // Before anything flies: the colliders of props that broke in the step are still in the way.
        this.inStep = false;
        this.props?.afterStep();
        world.flight.advance();
        this.current.flight += this.lap();
    }

    /** Bullet does not say what each body costs it, so its time is shared out by moving bodies. */
    private shareOfStep(): number {
        const ours = this.world.shared.governor.load;
        if (ours === 0) return 0;
        const { movers } = this.backend!.colliders;
        let theirs = 0;
        for (let i = 0; i < movers.length; i++) theirs += movers[i].mode === BodyMode.Dynamic ? 1 : 0;
        return ours / (ours + theirs);
    }

    private roll(): void {
        const { world, current } = this;
        if (this.simulated) {
            world.shared.governor.observe(
                current.step + current.poses,
                current.commit + current.flight + current.rules + current.draw + this.workerPoses
            );
        }
        current.poses += this.workerPoses;
        world.spent.bodyAdds = world.spent.tasks = this.workerPoses = 0;
        this.firstRealm = (this.firstRealm + 1) % world.realms.length;
        this.props?.ledger.rollFrame();
        this.current = this.times;
        this.times = current;
        const next = this.current;
        next.commit = next.step = next.poses = next.flight = next.rules = next.draw = 0;
        this.elapsed = 0;
        this.stepped = this.simulated = false;
    }

    /** Milliseconds since the last call. */
    private lap(): number {
        const start = this.lapStart;
        this.lapStart = this.clock();
        return this.lapStart - start;
    }

    private connect(): void {
        const { world } = this;
        const engine = findEngineWorld(this.app);
        if (!engine) return;
        this.backend = world.shared.backend = world.visibleBodies = new AmmoBackend(engine, {
            table: world.table,
            impacts: world.impacts,
            hits: world.hits,
            beforeStep: step => this.beforeStep(step),
            afterSubstep: () => this.props?.falls.afterSubstep(),
            afterStep: step => this.afterStep(step),
            hasInstances: () => world.table.handles.alive > 0
        }, memory => new GameColliders(memory, engine, (solid, kind) => world.supports.vacateSolid(solid, kind)));
        world.surroundings = this.backend.colliders;
        world.setGravity(this.backend.step.gravity);
    }

    private waitForPhysics(dt: number): void {
        this.connect();
        if (this.backend) return;
        this.world.time += dt * physicsTimeScale(this.app);
        this.world.supports.clear();
        const hasPending = this.world.table.counts[State.Pending] > 0;
        if (this.warned || !(hasPending || this.props?.wantsPhysics)) return;
        this.warned = true;
        const what = hasPending ? 'Instances' : 'Simulated props';
        logWarning(`${what} are drawn but wait for physics, because ${explainMissingWorld(this.app)}`);
    }
}
