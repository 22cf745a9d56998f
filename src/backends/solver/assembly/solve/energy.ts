// A corner that no contact foresaw dips into the floor, and is pushed out again. That lift is free energy, on which a
// small or many-sided body would rock or roll for ever. So the body pays for it with its speed.
import { Body } from '../data/body';
import { environment } from '../data/world';
import { most, wOf } from '../math/simd';
import { dot, lengthSquared, scale } from '../math/vector';

/** For a kilogram. @inline */
export function kineticEnergyOf(body: Body): f32 {
    return (lengthSquared(body.velocity) + lengthSquared(body.spin) * wOf(body.inverseMass)) / 2;
}

/** Call after the substeps, for a body that only gravity can have given energy. @inline */
export function limitEnergy(body: Body, before: f32): void {
    const allowed = most(before + dot(environment.gravity, body.shift) * body.gravityScale, 0);
    const energy = kineticEnergyOf(body);
    if (energy <= allowed) return;
    const share = sqrt(allowed / energy);
    body.velocity = scale(body.velocity, share);
    body.spin = scale(body.spin, share);
}
