import type { Slot } from '../../core/handles';
import { isZero, limit, load, scale, vector } from '../../core/vector';
import { applyImpulse, markDisturbed } from '../actions/push';
import { CommandField } from '../data/body-commands';
import { remaining } from '../data/budgets';
import type { SimulationGroup } from '../data/group';
import { State } from '../data/states';
import type { World } from '../data/world';
import { groupOf } from '../state/predicates';
import { noteAwake } from '../state/rest';
import { MAX_SPEED, MAX_SPIN } from '../state/velocity';

const linear = vector();
const angular = vector();

/** Turns the frame's forces into impulses, so that they do the same at any frame rate. */
export function commitForces(world: World): void {
    const { forces, table, step } = world;
    while (forces.size > 0) {
        const slot = forces.slots[forces.size - 1], at = forces.find(slot);
        scale(linear, load(linear, forces.data, at), step.dt);
        scale(angular, load(angular, forces.data, at + 3), step.dt);
        forces.delete(slot);
        if (table.state[slot] !== State.Dynamic) {
            applyImpulse(world, slot, linear, angular);
            continue;
        }
        const mass = table.massOf(slot);
        limit(linear, mass * MAX_SPEED);
        limit(angular, mass * table.radius[slot] ** 2 * MAX_SPIN);
        groupOf(world, slot).commands.spreadImpulse(slot, linear, angular);
        markDisturbed(world, slot);
    }
}

/** A force is for the frame in which it is applied, even a frame in which physics is paused. */
export function dropUnusedForces({ forces, frame }: World): void {
    if (!frame.hasStepped) forces.clear();
}

/** Gives bodies their waiting commands, oldest first. Those in the engine's world keep within `maxTasksPerFrame`. */
export function runCommands(world: World): void {
    const { budgets, frame, totals, sharedGroup, solverGroups } = world;
    const count = runCommandsOf(world, sharedGroup, remaining(budgets.maxTasksPerFrame, frame.commands));
    frame.commands += count;
    totals.tasks += count;
    for (let i = 0; i < solverGroups.length; i++) runCommandsOf(world, solverGroups[i], Infinity);
}

/** Returns how many bodies had commands. */
function runCommandsOf(world: World, group: SimulationGroup, limit: number): number {
    const { commands, backend } = group;
    let count = 0;
    while (backend && backend.dueTime > 0 && commands.order.size > 0 && count < limit) {
        const slot = commands.order.shift();
        if (!commands.has(slot)) continue;
        if (commands.hasSleep(slot)) backend.sleep(slot);
        else pushBody(world, group, slot);
        commands.records.delete(slot);
        count++;
    }
    return count;
}

function pushBody(world: World, { backend, commands: { records } }: SimulationGroup, slot: Slot): void {
    const at = records.find(slot), perSecond = 1 / backend!.dueTime;
    backend!.push(slot);
    noteAwake(world, slot);
    scale(linear, load(linear, records.data, at + CommandField.Impulse), perSecond);
    scale(angular, load(angular, records.data, at + CommandField.AngularImpulse), perSecond);
    if (!isZero(linear) || !isZero(angular)) backend!.applyForce(slot, linear, angular);
}
