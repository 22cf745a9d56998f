import { Vec3 } from 'playcanvas';
import { InstancedPhysicsSubsystem } from './instanced-physics.mjs';

/**
 * Throws what lies around a point, breaks props and scatters birds. It comes from `depth` metres below, so that things
 * fly up rather than slide. The app's `blast` event tells the other scripts.
 */
export function blast(app, point, { radius, speed, damage, depth }) {
    const origin = new Vec3(point.x, point.y - depth, point.z);
    app.fire('blast', { point, origin, radius, speed });
    InstancedPhysicsSubsystem.get(app).explode(origin, radius, { damage, speed });
}
