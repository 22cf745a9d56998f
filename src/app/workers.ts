import type { GameColliders } from '../backends/ammo/colliders';
import type { AmmoSource } from '../backends/ammo/protocol';
import type { Step } from '../backends/ammo/stepper';
import workerSource from '../backends/ammo/worker?worker';
import { logWarning } from '../core/log';
import { findAmmoSource } from '../engine/ammo-source';
import { designOf } from '../engine/collider-design';
import { Realm } from '../instances/realm';
import type { World } from '../instances/data/world';
import { WorkerBackend } from '../backends/worker/worker-backend';

/** One worker group, in `getStats()`. */
export interface WorkerStats {
    group: number;
    /** After 'failed', its instances are in the shared world. */
    state: 'starting' | 'running' | 'failed';
    bodies: number;
    awake: number;
    /** Awake bodies that `workerBudgetMs` has time for; Infinity if it is 0. */
    bodyAllowance: number;
    /** Milliseconds that it takes for each 1/60 s. */
    stepMs: number;
    /** Milliseconds of simulation time by which its instances trail the game. */
    lagMs: number;
    /** Milliseconds that it has had to leave out since the last `resetStats()`. Its instances slow down by as much. */
    droppedMs: number;
    /** Bodies that have commands waiting for its next step. */
    commands: number;
    heapBytes: number;
}

interface Group {
    readonly id: number;
    readonly realm: Realm;
    /** Null until it is started, and after it has failed for good. */
    backend: WorkerBackend | null;
    restarts: number;
    failed: boolean;
}

/** A worker that had been running is replaced this many times, before its instances go to the shared world. */
const MAX_RESTARTS = 1;

/** The worker groups of an app. Each is a realm with a thread, started when something first asks for it. */
export class Workers {
    ammoSource: AmmoSource | null = null;
    private readonly groups: Group[] = [];

    constructor(private readonly world: World) {
        world.realmFor = ({ simulation, workerGroup }) =>
            simulation === 'worker' ? this.realmOf(workerGroup) : world.shared;
    }

    /**
     * As the engine's step begins: starts new workers, replaces failed ones, and takes in what the others have
     * done.
     */
    receive(step: Step, colliders: GameColliders, heapMegabytes: number): void {
        for (let i = 0; i < this.groups.length; i++) {
            const group = this.groups[i], { realm } = group;
            if (group.backend?.failure) this.recover(group, group.backend.failure);
            if (!group.backend && !group.failed) this.start(group, colliders, heapMegabytes);
            const { backend } = group;
            if (!backend) continue;
            realm.tunnels.beforeStep();
            backend.receive(step);
            realm.readResults();
            if (backend.steppedLast) realm.governor.observe(backend.stepMs, 0);
            realm.stepTime = Math.max(backend.pace.steps, 1) * step.fixedTimeStep + backend.lag;
        }
    }

    /** Seconds that a request made now would simulate; 0 if the realm's worker cannot take one. */
    dueFor(realm: Realm): number {
        const { isBusy, pace } = realm.backend as WorkerBackend;
        return isBusy ? 0 : pace.steps * pace.fixedTimeStep;
    }

    send(heapMegabytes: number): void {
        for (let i = 0; i < this.groups.length; i++) {
            const { realm, backend } = this.groups[i];
            if (!backend || this.dueFor(realm) === 0) continue;
            realm.heapGuard.update();
            backend.send(this.world.gravity, heapMegabytes, { awake: realm.awake.size, bodies: realm.bodyCount });
        }
    }

    getStats(): WorkerStats[] {
        return this.groups.map(({ id, realm, backend, failed }) => ({
            group: id,
            state: failed ? 'failed' : backend?.hasStarted ? 'running' : 'starting',
            bodies: realm.bodyCount,
            awake: realm.awake.size,
            bodyAllowance: realm.governor.allowance,
            stepMs: backend?.stepMs ?? 0,
            lagMs: backend ? (backend.pace.lag + backend.lag) * 1000 : 0,
            droppedMs: (backend?.pace.dropped ?? 0) * 1000,
            commands: backend?.queued ?? 0,
            heapBytes: backend?.heap.used ?? 0
        }));
    }

    resetStats(): void {
        for (const { backend } of this.groups) {
            if (backend) backend.pace.dropped = 0;
        }
    }

    destroy(): void {
        for (const { backend } of this.groups.splice(0)) backend?.destroy();
    }

    private realmOf(id: number): Realm {
        let group = this.groups.find(each => each.id === id);
        if (!group) {
            group = { id, realm: new Realm(this.world, false), backend: null, restarts: 0, failed: false };
            this.groups.push(group);
            this.world.realms.push(group.realm);
        }
        return group.failed ? this.world.shared : group.realm;
    }

    private start(group: Group, colliders: GameColliders, heapMegabytes: number): void {
        const { table, impacts, hits } = this.world, ammo = findAmmoSource(this.ammoSource);
        if (!ammo) {
            this.recover(group, 'the engine has no wasm module config for Ammo, and sim.ammoSource is not set');
            return;
        }
        const client = { table, impacts, hits, colliders, describe: designOf };
        group.realm.backend = group.backend = new WorkerBackend(workerSource, { ammo, heapMegabytes }, client);
    }

    private recover(group: Group, why: string): void {
        const { realm, backend } = group, { realms, shared } = this.world;
        group.failed = !backend?.hasStarted || group.restarts++ >= MAX_RESTARTS;
        logWarning(`The physics worker of group ${group.id} failed: ${why.replace(/\.$/, '')}. ` +
            `Its instances carry on in ${group.failed ? 'the shared world' : 'a new one'}.`);
        realm.evacuate(group.failed ? shared : realm);
        backend?.destroy();
        realm.backend = group.backend = null;
        if (group.failed) realms.splice(realms.indexOf(realm), 1);
    }
}
