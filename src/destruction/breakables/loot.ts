import { hashToUnit } from '../../core/random';

export interface Odds {
    readonly weight?: number;
    readonly minCount?: number;
    readonly maxCount?: number;
}

/** One prop's stream of random numbers. Nothing else draws from it, so nothing else can change its loot. */
export class LootStream {
    private drawn = 0;

    /** @param serial - Seeds the stream of a prop that has no seed of its own. */
    constructor(private readonly serial: number) {}

    /** How many of each entry `rolls` picks give, in the order in which they were first picked. */
    roll<T extends Odds>(table: readonly T[], rolls: number, seed: number): Map<T, number> {
        const next = (): number => hashToUnit(seed || ~this.serial, this.drawn++);
        const possible = table.filter(entry => weightOf(entry) > 0);
        const total = possible.reduce((sum, entry) => sum + weightOf(entry), 0), counts = new Map<T, number>();
        for (let n = 0; n < rolls && total > 0; n++) {
            let rest = next() * total;
            const entry = possible.find(each => (rest -= weightOf(each)) < 0) ?? possible[0];
            const min = entry.minCount ?? 1, max = Math.max(entry.maxCount ?? min, min);
            const count = min + Math.floor(next() * (max - min + 1));
            if (count > 0) counts.set(entry, (counts.get(entry) ?? 0) + count);
        }
        return counts;
    }
}

function weightOf({ weight }: Odds): number {
    return weight ?? 1;
}
