import { KernelThread, makeMemory } from '../sim/kernel-thread';
import { Simulator } from '../sim/simulator';

let newest: WeakRef<Simulator> | undefined;

/** A simulator for the main thread. Once there is no room for another memory, flocks take turns in the newest one. */
export function makeLocalSimulator(module: WebAssembly.Module): Simulator | null {
    const memory = makeMemory(false);
    if (memory) newest = new WeakRef(new Simulator(new KernelThread(module, memory)));
    return newest?.deref() ?? null;
}
