import type { Slot } from '../../core/handles';
import { NO_SLOT } from '../../core/handles';
import { logWarning } from '../../core/log';
import type { Quaternion } from '../../core/quaternion';
import { IDENTITY } from '../../core/quaternion';
import type { Vector } from '../../core/vector';
import { ONE, ZERO } from '../../core/vector';
import type { StopAction } from '../data/choices';
import type { Pool } from '../data/pool';
import { Flag, State } from '../data/states';
import { MAX_INSTANCES, WHITE } from '../data/table';
import type { World } from '../data/world';
import { setState } from '../state/set-state';
import { startTimer } from '../state/timers';
import { addVelocity } from '../state/velocity';

/** A new instance, with every default filled in. Callers reuse one. */
export class SpawnDescription {
    position: Vector = ZERO;
    rotation: Quaternion = IDENTITY;
    scale: Vector = ONE;
    linearVelocity: Vector = ZERO;
    angularVelocity: Vector = ZERO;
    color = WHITE;
    piece = 0;
    userValue: unknown = undefined;
    simulate = true;
    stored = false;
    /** Seconds; Infinity for no timer. */
    lifetime = Infinity;
    lifetimeAction: StopAction = 'remove';
}

/**
 * Adds a row to the table, as stored or as pending: passes/admit.ts gives it a body before the next step. Returns
 * NO_SLOT if the pool is closed or the table is full.
 */
export function spawnInstance(world: World, pool: Pool, spawn: SpawnDescription): Slot {
    const { table } = world;
    if (pool.closed) return NO_SLOT;
    const slot = table.allocate(pool);
    if (slot === NO_SLOT) {
        warnFull(world);
        return NO_SLOT;
    }

    const simulates = spawn.simulate && !spawn.stored;
    table.flags[slot] = (simulates ? Flag.Simulates : 0) | (pool.settings.gravity ? Flag.Gravity : 0);
    table.color[slot] = spawn.color;
    table.piece[slot] = spawn.piece;
    table.setScale(slot, spawn.scale);
    table.setPose(slot, spawn.position, spawn.rotation);
    // A free row's velocities are zero.
    if (spawn.linearVelocity !== ZERO || spawn.angularVelocity !== ZERO) {
        addVelocity(table, slot, spawn.linearVelocity, spawn.angularVelocity);
    }
    if (spawn.userValue !== undefined) table.userValues.set(slot, spawn.userValue);

    setState(world, slot, spawn.stored ? State.Stored : State.Pending);
    if (spawn.lifetime !== Infinity) startTimer(world, slot, spawn.lifetime, spawn.lifetimeAction);
    world.ground.spawns.addSphere(spawn.position);
    world.totals.spawned++;
    return slot;
}

function warnFull(world: World): void {
    if (world.hasWarnedFull) return;
    world.hasWarnedFull = true;
    logWarning(`There can be ${MAX_INSTANCES.toLocaleString('en')} instances at most. ` +
        'Spawns return 0 until some are removed.');
}
