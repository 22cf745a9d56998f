import { Vec3 } from 'playcanvas';
import { InstancedPhysicsSubsystem } from './instanced-physics.mjs';

/**
 * Throws what lies around a point, breaks props and, through `startledByImpulses`, scatters birds. It comes from
 * `depth` metres below, so that things fly up rather than slide. The app's `blast` event tells the other scripts.
 */
export function blast(app, point, { radius, speed, damage, depth }) {
    const sim = InstancedPhysicsSubsystem.get(app), origin = new Vec3(point.x, point.y - depth, point.z);
    // First what lies around, or the new pieces would be thrown twice.
    sim.instances.applyRadialImpulse(origin, radius, speed, { velocityChange: true });
    app.fire('blast', { point, origin, radius, speed });
    if (damage > 0) sim.destruction.applyRadialDamage(origin, radius, damage, { speed: speed * 0.8 });
}
