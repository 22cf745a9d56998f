import { hashToUnit } from '../../core/random';
import type { SavedLoot } from '../../save/format';

/** A row of a loot table, as far as rolling needs it. Each field is 1 by default. */
interface WeightedEntry {
    readonly weight?: number;
    readonly minCount?: number;
    readonly maxCount?: number;
}

/** An entry that was picked, and how many of it drop. */
export type LootPick<Entry> = [entry: Entry, count: number];

/** One breakable's stream of random numbers. Nothing else draws from it, so nothing else can change the loot. */
export class LootStream {
    private drawn = 0;

    /** @param serial - Seeds the stream when `roll` is given a seed of 0. */
    constructor(private serial: number) {}

    capture(): SavedLoot {
        return { seed: this.serial, drawn: this.drawn };
    }

    restore({ seed, drawn }: SavedLoot): void {
        this.serial = seed;
        this.drawn = drawn;
    }

    /** Picks from a table `rolls` times. Returns each entry once, in the order in which they were first picked. */
    roll<Entry extends WeightedEntry>(table: readonly Entry[], rolls: number, seed: number): LootPick<Entry>[] {
        const entries = table.filter(entry => weightOf(entry) > 0);
        const totalWeight = entries.reduce((sum, entry) => sum + weightOf(entry), 0);
        const counts = new Map<Entry, number>();
        for (let n = 0; n < rolls && totalWeight > 0; n++) {
            const entry = entryAt(entries, this.next(seed) * totalWeight);
            const min = entry.minCount ?? 1;
            const max = Math.max(entry.maxCount ?? min, min);
            const count = min + Math.floor(this.next(seed) * (max - min + 1));
            if (count > 0) counts.set(entry, (counts.get(entry) ?? 0) + count);
        }
        return [...counts];
    }

    /** From 0 up to 1. */
    private next(seed: number): number {
        return hashToUnit(seed || ~this.serial, this.drawn++);
    }
}

function weightOf({ weight }: WeightedEntry): number {
    return weight ?? 1;
}

/** The entry that covers `position` when the weights are laid end to end. */
function entryAt<Entry extends WeightedEntry>(entries: readonly Entry[], position: number): Entry {
    let rest = position;
    for (const entry of entries) {
        rest -= weightOf(entry);
        if (rest < 0) return entry;
    }
    return entries[0];
}
