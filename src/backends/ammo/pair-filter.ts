import type { Memory } from './memory';
import { ORIGIN, TRANSFORM_WORDS } from './transform';
import type { AmmoModule, Native, NativeBody, NativeWorld } from './types';

/** Whether two bodies, by their words in the heap, may pair. Their groups and masks agree already. */
type PairTest = (a: number, b: number) => boolean;

/** In words, as Bullet 2 declares them: the filter in a pair cache, and its one method in its virtual table. */
const FILTER = 6;
const METHOD = 2;
/** Metres: beyond any level. */
const FAR_AWAY = 1e7;

/** Ammo never frees a function pointer, so the filters of one Ammo share one, and are told apart by their addresses. */
const dispatchers = new WeakMap<AmmoModule, { readonly pointer: number; readonly tests: Map<number, PairTest> }>();

/** A filter for the new pairs of Bullet's broad phase. Ammo has no binding for one, so it is built in the heap. */
export class PairFilter {
    /** Serves as the filter's object and as its virtual table. */
    private readonly block: Native;
    private readonly address: number;
    private readonly field: number;
    private readonly tests: Map<number, PairTest>;
    /** What the pair cache had before. */
    private readonly original: number;

    constructor(private readonly memory: Memory, private readonly world: NativeWorld, test: PairTest) {
        const { ammo } = memory, { pointer, tests } = dispatchers.get(ammo) ?? makeDispatcher(ammo);
        this.block = new ammo.btVector3();
        this.address = ammo.HEAP32[memory.wordOf(this.block)] = ammo.getPointer(this.block);
        ammo.HEAP32[memory.wordOf(this.block) + METHOD] = pointer;
        this.field = memory.wordOf(world.getPairCache()) + FILTER;
        this.original = ammo.HEAP32[this.field];
        this.tests = tests.set(this.address, test);
    }

    /** It costs a call for each pair of boxes that Bullet finds, so it should be on only when it has work. */
    setEnabled(isEnabled: boolean): void {
        this.memory.ammo.HEAP32[this.field] = isEnabled ? this.address : this.original;
    }

    /** Offers a body's pairs again, before a substep. Bullet does that only when a body leaves its box, so it does. */
    findPairs(body: NativeBody): void {
        const { memory, world } = this, at = memory.wordOf(body) + memory.layout.transform;
        const height = memory.ammo.HEAPF32[at + ORIGIN + 1];
        for (const y of [FAR_AWAY, height]) {
            const heap = memory.ammo.HEAPF32;
            heap[at + ORIGIN + 1] = y;
            // The box also covers the next transform, which is the pose that Bullet last predicted.
            heap.copyWithin(at + TRANSFORM_WORDS, at, at + TRANSFORM_WORDS);
            world.updateSingleAabb(body);
        }
    }

    destroy(): void {
        this.setEnabled(false);
        this.tests.delete(this.address);
        this.memory.ammo.destroy(this.block);
    }
}

/** Bullet passes two proxies. Each has its body, and then a group and a mask of 16 bits. */
function makeDispatcher(ammo: AmmoModule): { pointer: number; tests: Map<number, PairTest> } {
    const tests = new Map<number, PairTest>();
    const pointer = ammo.addFunction((filter, proxyA, proxyB) => {
        const heap = ammo.HEAP32, a = proxyA >> 2, b = proxyB >> 2;
        const collides = heap[a + 1] & heap[b + 1] >>> 16 && heap[b + 1] & heap[a + 1] >>> 16;
        return collides && Number(tests.get(filter)!(heap[a] >> 2, heap[b] >> 2));
    }, 'iiii');
    dispatchers.set(ammo, { pointer, tests });
    return { pointer, tests };
}
