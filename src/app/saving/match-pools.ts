// Finds the level's pool for each of a save's. Those of fallen agents are made again from their flocks.
import type { Pool } from '../../instances/data/pool';
import type { SavedFallen, SavedPool } from '../../save/format';
import { keyOf, matchById } from '../../save/ids';
import { obtainFallenPool } from '../fallen-pools';
import type { Runtime } from '../runtime';
import { listFlocks, listPools } from './capture';

export function matchPools(runtime: Runtime, saved: readonly SavedPool[]): (Pool | null)[] {
    const origins = [...new Map(saved.flatMap(({ fallen }) => (fallen ? [[keyOf(fallen), fallen]] : []))).values()];
    const flocks = new Map(matchById(origins, listFlocks(runtime)).map((flock, i) => [keyOf(origins[i]), flock]));
    const remake = (fallen: SavedFallen): Pool | null => {
        const flock = flocks.get(keyOf(fallen)), [phase, fright] = fallen.pose;
        try {
            return flock ? obtainFallenPool(runtime, flock, [phase, fright], JSON.parse(fallen.settings)) : null;
        } catch {
            // Its settings name what this build lacks, such as a layer. The result lists it.
            return null;
        }
    };
    const remade = saved.map(({ fallen }) => fallen && remake(fallen)), taken = new Set(remade);
    const free = listPools(runtime).filter(({ item }) => !taken.has(item));
    const others = matchById(saved.filter((_, i) => !remade[i]), free).reverse();
    return remade.map(pool => pool ?? others.pop()!);
}
