import * as pc from 'playcanvas';
import { InstancedPhysicsSubsystem } from '../../../dist/instanced-physics.mjs';
import { addFlock, readAgents, workersIdle, writeAgents } from '../../../test/support/flocks.mjs';
import { createHeadlessApp } from '../../../test/support/headless-app.mjs';
import { DT } from '../../support/constants.mjs';

/** A flock of the built bundle, with no Ammo. A step is an update, and the writing of the instance buffer. */
export function createFlock({ count, half, spheres, weights, start }, { workers = 0, Type, ...more } = {}) {
    const app = createHeadlessApp();
    const settings = { perceptionRadius: 1, minSpeed: 1, maxSpeed: 3, ...weights, workers, ...more };
    const flock = addFlock(app, { count, halfExtents: new pc.Vec3(half, half, half), ...settings }, { Type });
    for (const { center, radius } of spheres) {
        flock.addObstacle({ type: 'sphere', position: new pc.Vec3(center), radius });
    }
    if (start) writeAgents(flock, start);
    const sim = InstancedPhysicsSubsystem.get(app);
    return {
        settings,
        step() {
            app.update(DT);
            app.fire('prerender');
        },
        read: () => readAgents(flock),
        write: agents => writeAgents(flock, agents),
        idle: () => workersIdle(sim),
        stats: () => sim.getStats().flocks,
        destroy: () => app.destroy()
    };
}
