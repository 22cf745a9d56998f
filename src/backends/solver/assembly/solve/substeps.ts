import { Body, BodyFlag } from '../data/body';
import { awakeBodies, environment } from '../data/world';
import { ZERO, add, sub } from '../math/simd';
import { addScaled, scale } from '../math/vector';
import { LIST_BYTES, List } from '../store/list';
import { braceIfStruck, unbraceAll } from './bracing';
import { firstBatch, touchesOnlyFixed } from './coloring';
import { stiffenColumns } from './columns';
import { setSubstep, solveBatch, storeBatch } from './contacts';
import { kineticEnergyOf, limitEnergy } from './energy';
import { takeLoad } from './loads';
import { prepareBatch } from './prepare';

const SUBSTEPS = 4;

/** An awake body that has contacts, with its velocities before the last substep's gravity and warm start. */
@unmanaged
class TouchingBody {
    velocity: v128;
    spin: v128;
    body: Body;
    /** As the step began. */
    energy: f32;
    private padding: u64;
}

const TOUCHING_BYTES = <i32>offsetof<TouchingBody>();
const touchingBodies = changetype<List<u8>>(memory.data(LIST_BYTES));

/** Gives each awake body its velocities at the end of the step, and its `shift` and `turn` in it. */
export function solveSubsteps(): void {
    const substep = environment.dt / <f32>SUBSTEPS;
    setSubstep(substep);
    stiffenColumns();
    startBodies(substep);
    for (let batch = firstBatch(); batch; batch = batch.next) prepareBatch(batch);
    for (let n = 1; n <= SUBSTEPS; n++) {
        for (let batch = firstBatch(); batch; batch = batch.next) solveBatch(batch, false);
        advanceBodies(substep, n < SUBSTEPS);
    }
    for (let batch = firstBatch(); batch; batch = batch.next) {
        solveBatch(batch, true);
        storeBatch(batch);
    }
    for (let at = 0; at < touchingBodies.size; at += TOUCHING_BYTES) {
        const start = changetype<TouchingBody>(touchingBodies.addressAt(at));
        if (touchesOnlyFixed(start.body)) limitEnergy(start.body, start.energy);
    }
    unbraceAll();
}

/** A body that touches nothing takes the step in one go, exactly as it would in the engine's world. */
function startBodies(substep: f32): void {
    const gravity = environment.gravity, dt = environment.dt;
    touchingBodies.size = 0;
    for (let i = 0; i < awakeBodies.size; i++) {
        const body = awakeBodies.at(i);
        if (body.isDynamic) takeLoad(body);
        braceIfStruck(body);
        if (body.has(BodyFlag.HasContacts)) {
            const start = changetype<TouchingBody>(touchingBodies.extend(TOUCHING_BYTES));
            start.body = body;
            start.energy = kineticEnergyOf(body);
            start.velocity = body.velocity;
            start.spin = body.spin;
            body.velocity = addScaled(body.velocity, gravity, body.gravityScale * substep);
            body.shift = body.turn = ZERO;
        } else {
            body.velocity = addScaled(body.velocity, gravity, body.gravityScale * dt);
            body.shift = scale(body.velocity, dt);
            body.turn = scale(body.spin, dt);
        }
    }
}

/**
 * The next substep's gravity and warm start would change each velocity by just what all of this substep did. So that
 * change is repeated, and no pass over the contacts is needed for it.
 */
function advanceBodies(substep: f32, startsAnother: bool): void {
    for (let at = 0; at < touchingBodies.size; at += TOUCHING_BYTES) {
        const start = changetype<TouchingBody>(touchingBodies.addressAt(at)), body = start.body;
        const velocity = body.velocity, spin = body.spin;
        body.shift = addScaled(body.shift, velocity, substep);
        body.turn = addScaled(body.turn, spin, substep);
        if (!startsAnother) continue;
        body.velocity = add(velocity, sub(velocity, start.velocity));
        body.spin = add(spin, sub(spin, start.spin));
        start.velocity = velocity;
        start.spin = spin;
    }
}
