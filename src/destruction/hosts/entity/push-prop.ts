import { Vec3 } from 'playcanvas';
import { dot } from '../../../core/vector';
import { isStanding } from '../../breakables/breakable';
import type { DamageInput } from '../../breakables/damage';
import { runOutsideStep } from '../../breakables/deferred';
import { centerOfMass } from './intact-body';
import type { Prop } from './prop';

/**
 * The most metres a second by which an impulse moves the point that it lands on. A bullet or a blade that can stagger a
 * crate goes on past a bottle, and gives it only a little of its momentum.
 */
const MAX_KICK = 12;

/** Gives the impulse of some damage to a simulated prop that has survived it. */
export function pushProp(prop: Prop, { impulse = Vec3.ZERO, addedVelocity, point }: DamageInput): void {
    const body = prop.body.dynamic;
    if (!body) return;
    const leverArm = point && !addedVelocity ? new Vec3().sub2(point, centerOfMass(body)) : Vec3.ZERO;
    const total = new Vec3().copy(impulse);
    total.mulScalar(Math.min(MAX_KICK * body.mass / pointImpulse(prop, total, leverArm), 1));
    total.addScaled(addedVelocity ?? Vec3.ZERO, body.mass);
    if (total.lengthSq() === 0) return;
    runOutsideStep(prop.registry.breakables, () => {
        if (isStanding(prop)) body.applyImpulse(total, leverArm);
    });
}

/** The prop's mass times the speed that an impulse gives the point where it lands, by pushing and by turning. */
function pointImpulse({ box: { half } }: Prop, impulse: Vec3, leverArm: Vec3): number {
    const offAxis = new Vec3().cross(leverArm, impulse.clone().normalize());
    // About that of the prop's box.
    const gyrationRadiusSq = dot(half, half) / 3;
    return impulse.length() * (1 + offAxis.lengthSq() / gyrationRadiusSq);
}
