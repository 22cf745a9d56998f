import { obtainGroup } from '../../instances/actions/groups';
import type { Breakable } from './breakable';
import type { DestructionContext } from './breakable-world';
import { BreakableWorld } from './breakable-world';
import { endAllDebris } from './debris';
import { prepareEffects } from './show-effects';

export function createBreakableWorld(context: DestructionContext): BreakableWorld {
    const breakables = new BreakableWorld(context);
    // Debris outlives its breakable, but not its scene.
    context.pluginRoot.onDestroyed(() => endAllDebris(breakables.debris));
    return breakables;
}

/** Call once the hosts have removed their breakables. */
export function destroyBreakableWorld({ debris, effects, cache }: BreakableWorld): void {
    endAllDebris(debris);
    effects.destroy();
    cache.destroy();
}

export function addBreakable(breakables: BreakableWorld, breakable: Breakable): void {
    breakables.byId.set(breakable.id, breakable);
}

/** Starts what a break would otherwise have to wait for. Call whenever a breakable has a new config. */
export function prepareToBreak(breakables: BreakableWorld, { config }: Pick<Breakable, 'config'>): void {
    prepareEffects(breakables, config);
    // This starts the debris's solver.
    const { world } = breakables, { sharedGroup } = world;
    if (config.mode !== 'none' && obtainGroup(world, config) === sharedGroup) sharedGroup.expectsDebris = true;
}

/** Takes an inactive breakable out of the app for good, and frees its id. Its debris lives on. */
export function removeBreakable(breakables: BreakableWorld, breakable: Breakable): void {
    breakable.isRemoved = true;
    breakables.byId.delete(breakable.id);
    breakable.identity.release();
}
