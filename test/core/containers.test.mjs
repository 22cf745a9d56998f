import { expect } from 'chai';
import fc from 'fast-check';
import { HandleAllocator } from '../../src/core/handles.ts';
import { IndexedHeap } from '../../src/core/indexed-heap.ts';
import { IntQueue } from '../../src/core/int-queue.ts';
import { SlotRecords } from '../../src/core/slot-records.ts';

const SEEDED = { seed: 1, numRuns: 100 };
const edits = fc.array(fc.tuple(fc.nat(40), fc.option(fc.integer({ min: -50, max: 50 }))), {
    maxLength: 200,
    size: 'max'
});

describe('core containers', () => {
    it('IndexedHeap pops in order after any sets and deletes', () => {
        fc.assert(fc.property(edits, (list) => {
            const heap = new IndexedHeap(), model = new Map();
            for (const [slot, key] of list) {
                for (const each of [heap, model]) key === null ? each.delete(slot) : each.set(slot, key);
            }
            const sorted = [...model.values()].sort((a, b) => a - b);
            expect(heap.countUpTo(0)).to.equal(sorted.filter(key => key <= 0).length);
            expect(sorted.map(() => model.get(heap.pop()))).to.deep.equal(sorted);
            expect(heap.peekKey()).to.equal(Infinity);
        }), SEEDED);
    });

    it('SlotRecords keeps each record with its slot, and starts new ones at zero', () => {
        fc.assert(fc.property(edits, (list) => {
            const records = new SlotRecords(2), model = new Map();
            for (const [slot, amount] of list) {
                if (amount === null) {
                    records.delete(slot);
                    model.delete(slot);
                } else {
                    const at = records.obtain(slot);
                    records.data[at + 1] += amount;
                    model.set(slot, (model.get(slot) ?? 0) + amount);
                }
            }
            const actual = [...records.slots.subarray(0, records.size)].map(slot => [
                slot,
                records.data[records.find(slot) + 1]
            ]);
            expect(new Map(actual)).to.deep.equal(model);
        }), SEEDED);
    });

    it('IntQueue keeps its order while it wraps and grows', () => {
        const queue = new IntQueue(), out = [];
        for (let i = 0; i < 300; i++) {
            queue.push(i);
            if (i % 3 === 0) out.push(queue.shift());
        }
        while (queue.size > 0) out.push(queue.shift());
        expect(out).to.deep.equal([...Array(300).keys()]);
    });

    it('HandleAllocator reuses the oldest slot first', () => {
        const handles = new HandleAllocator();
        for (let i = 0; i < 3; i++) handles.allocate();
        for (const slot of [1, 2, 0]) handles.release(slot);
        expect([handles.allocate(), handles.allocate(), handles.allocate()]).to.deep.equal([1, 2, 0]);
    });

    it('HandleAllocator never repeats a handle: a slot is retired when its generations run out', () => {
        const handles = new HandleAllocator(), seen = new Set();
        for (let i = 0; i < 10000; i++) {
            const slot = handles.allocate(), handle = handles.handleOf(slot);
            expect(handles.slotOf(handle)).to.equal(slot);
            seen.add(handle);
            handles.release(slot);
        }
        expect(seen.size).to.equal(10000);
        expect(handles.extent).to.equal(3);
        handles.allocate();
        expect([...seen, 0, NaN, -1, 1.5, '1', undefined].every(handle => handles.slotOf(handle) === -1)).to.equal(
            true
        );
    });
});
