import * as pc from 'playcanvas';
import * as frames from './frames.mjs';
import { InstancedPhysicsSubsystem } from './scripts/instanced-physics.mjs';

const MS_FOR_A_BODY = 0.02;

/** Returns the helpers that a test's in-page function receives, on a page that runs the sample. */
export function connect() {
    const app = pc.AppBase.getApplication(), sim = InstancedPhysicsSubsystem.get(app);
    // Time by the work done, so that a frame budget makes the same choices on a slow computer as on a fast one.
    // Only Ammo's step takes any time, so the solver is never coarse.
    sim.clock = clockOfWork(sim);
    const actorOf = name => app.root.findByName(name).script.instancedPhysicsActor;
    const positionsOf = name => actorOf(name).getHandles().map(id => sim.instances.getPosition(id));
    return { pc, app, sim, actorOf, positionsOf, ...frames };
}

function clockOfWork(sim) {
    const { prototype } = globalThis.Ammo.btDiscreteDynamicsWorld, { stepSimulation } = prototype;
    let now = 0;
    prototype.stepSimulation = function (...args) {
        now += sim.getStats().awake * MS_FOR_A_BODY;
        return stepSimulation.apply(this, args);
    };
    return () => now;
}
