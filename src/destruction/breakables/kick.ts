import { Vec3 } from 'playcanvas';
import { dot } from '../../core/vector';
import type { Solid } from '../../geometry/solid';
import type { DamageInput } from './damage';

/**
 * The most metres a second by which an impulse moves the point that it lands on. A bullet or a blade that can stagger a
 * crate goes on past a bottle, and gives it only a little of its momentum.
 */
const MAX_KICK = 12;

/** The impulse that some damage gives to a breakable which survives it. */
export function kickOf({ impulse, addedVelocity }: DamageInput, mass: number, box: Solid, leverArm: Vec3): Vec3 {
    const total = new Vec3().copy(impulse ?? Vec3.ZERO);
    total.mulScalar(Math.min(MAX_KICK * mass / pointImpulse(box, total, leverArm), 1));
    return total.addScaled(addedVelocity ?? Vec3.ZERO, mass);
}

/** The mass times the speed that an impulse gives the point where it lands, by pushing and by turning. */
function pointImpulse({ half }: Solid, impulse: Vec3, leverArm: Vec3): number {
    const offAxis = new Vec3().cross(leverArm, impulse.clone().normalize());
    // About that of the box.
    const gyrationRadiusSq = dot(half, half) / 3;
    return impulse.length() * (1 + offAxis.lengthSq() / gyrationRadiusSq);
}
