import { Vec3 } from 'playcanvas';
import { isStanding } from '../../breakables/breakable';
import type { DamageInput } from '../../breakables/damage';
import { runOutsideStep } from '../../breakables/deferred';
import { kickOf } from '../../breakables/kick';
import { centerOfMass } from './intact-body';
import type { Prop } from './prop';

/** Gives the impulse of some damage to a simulated prop that has survived it. */
export function pushProp(prop: Prop, input: DamageInput): void {
    const body = prop.body.dynamic, { addedVelocity, point } = input;
    if (!body) return;
    const leverArm = point && !addedVelocity ? new Vec3().sub2(point, centerOfMass(body)) : Vec3.ZERO;
    const total = kickOf(input, body.mass, prop.box, leverArm);
    if (total.lengthSq() === 0) return;
    runOutsideStep(prop.registry.breakables, () => {
        if (isStanding(prop)) body.applyImpulse(total, leverArm);
    });
}
