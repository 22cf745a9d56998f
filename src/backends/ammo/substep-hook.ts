// The two moments of a substep at which the plugin gets to run. Ammo never frees a function pointer, so all the worlds
// of one Ammo share one for each.
import type { AmmoModule, NativeWorld } from './types';

interface Hooks {
    readonly tickPointer: number;
    readonly tickCallbacks: Map<number, () => void>;
    readonly solvePointer: number;
    /** The word of the solver's virtual table that points to `prepareSolve`, and what it held. */
    readonly solveEntry: number;
    readonly ownSolvePointer: number;
    solveCallback: (() => void) | null;
}

/** `prepareSolve` follows the two destructors. */
const PREPARE_SOLVE = 2;

const hooksByAmmo = new WeakMap<AmmoModule, Hooks>();

/**
 * Takes over the callback that ends each of a world's substeps. A world has only one, so a game must not install a
 * post-tick callback of its own. Returns a function that drops it.
 */
export function onSubstep(ammo: AmmoModule, world: NativeWorld, callback: () => void): () => void {
    const { tickPointer, tickCallbacks } = hooksOf(ammo), address = ammo.getPointer(world);
    tickCallbacks.set(address, callback);
    world.setInternalTickCallback(tickPointer);
    return () => tickCallbacks.delete(address);
}

/**
 * Sets what runs between each substep's narrow phase and its solver, in any world, until it is set to null. Ammo has no
 * callback there, so this overrides a virtual method that Bullet calls there and leaves empty.
 */
export function setBeforeSolve(ammo: AmmoModule, callback: (() => void) | null): void {
    const hooks = hooksOf(ammo);
    hooks.solveCallback = callback;
    ammo.HEAP32[hooks.solveEntry] = callback ? hooks.solvePointer : hooks.ownSolvePointer;
}

function hooksOf(ammo: AmmoModule): Hooks {
    return hooksByAmmo.get(ammo) ?? makeHooks(ammo);
}

function makeHooks(ammo: AmmoModule): Hooks {
    const solver = new ammo.btSequentialImpulseConstraintSolver();
    const solveEntry = (ammo.HEAP32[ammo.getPointer(solver) >> 2] >> 2) + PREPARE_SOLVE;
    ammo.destroy(solver);
    const hooks: Hooks = {
        tickPointer: ammo.addFunction(address => hooks.tickCallbacks.get(address)?.(), 'vif'),
        tickCallbacks: new Map(),
        solvePointer: ammo.addFunction(() => hooks.solveCallback!(), 'viii'),
        solveEntry,
        ownSolvePointer: ammo.HEAP32[solveEntry],
        solveCallback: null
    };
    hooksByAmmo.set(ammo, hooks);
    return hooks;
}
