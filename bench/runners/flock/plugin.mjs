import * as pc from 'playcanvas';
import { InstancedPhysicsSubsystem } from '../../../dist/instanced-physics.mjs';
import { addFlock, readAgents, workersIdle, writeAgents } from '../../../test/support/flocks.mjs';
import { addBody, createHeadlessApp } from '../../../test/support/headless-app.mjs';
import { makeMesh, renderAsset } from '../../../test/support/meshes.mjs';
import { DT } from '../../support/constants.mjs';

/** A flock of the built bundle, with no Ammo. A step is an update, and the writing of the instance buffer. */
export function createFlock({ count, half, spheres, tuning, weights, start, land }, { workers = 0 } = {}) {
    const app = createHeadlessApp();
    if (land) {
        const asset = renderAsset(app, [makeMesh(app, land.positions, land.indices)]);
        addBody(app, { collision: { type: 'mesh', renderAsset: asset.id } });
    }
    const settings = { ...tuning, ...weights, workers };
    const flock = addFlock(app, { count, halfExtents: new pc.Vec3(half, half, half), ...settings });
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
