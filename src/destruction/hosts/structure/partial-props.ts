// Which props are structures, and when they are ready to be.
import { length, vector } from '../../../core/vector';
import { gapBetween } from '../../../geometry/collide';
import { isStanding } from '../../breakables/breakable';
import { StructureView } from '../../breakables/structure-view';
import { wantsStructure } from '../../profiles/config';
import { TOUCH_GAP } from '../../structures/contacts';
import { raise } from '../../structures/parts';
import type { Footing, Material } from '../../structures/structure';
import { Structure } from '../../structures/structure';
import type { Prop } from '../entity/prop';
import { propsNear } from '../entity/prop';

const PASCALS_IN_MEGAPASCAL = 1e6;

const normal = vector();

/** Whether damage takes pieces from a prop. Once one has a hole it stays a structure, until it is reset. */
export function isPartial({ structure, config, body, assets }: Prop): boolean {
    return !!structure?.isHoled || (wantsStructure(config) && !body.carrier && !assets.fracture?.set.value.failure);
}

/** Why a prop that asks to be partial breaks whole, as far as that can be told without its fracture. */
export function reportIfWhole(prop: Prop): void {
    const { config, owner, body } = prop;
    if (config.breakage !== 'partial' || prop.structure?.isHoled) return;
    if (config.mode !== 'fracture') owner.report('breakage \'partial\' needs mode \'fracture\', so it breaks whole.');
    else if (!wantsStructure(config) || body.carrier) owner.report('physics moves it, so it breaks whole.');
}

/** A partial prop's structure, which is made when it is first needed. Its fracture must be ready. */
export function structureOf(prop: Prop): Structure {
    if (prop.structure) return prop.structure;
    const { breakables } = prop.registry, set = breakables.cache.retain(prop.assets.fracture!.set);
    const structure = prop.structure = new Structure(set.value.tree!, prop.transform.clone(), prop.serial);
    prop.structureView = new StructureView(breakables, structure, set);
    Object.assign(structure.material, materialOf(prop));
    structure.health = prop.health.fraction;
    structure.wear.fill(1 - structure.health);
    raise(structure);
    return structure;
}

/** After a reset. As a whole prop does, a structure whose supports are still missing falls again. */
export function restoreFooting(prop: Prop, footing: Footing): void {
    if (!isPartial(prop) || !prop.assets.fracture?.set.value.tree) return;
    structureOf(prop).footing = { ...footing, isProvisional: false };
    prop.registry.structures.suspects.add(prop);
}

export function materialOf({ config: { mass, density, strength }, structure }: Prop): Material {
    const volume = structure && structure.tree.volume * structure.transform.volumeFactor;
    return { density: mass && volume ? mass / volume : density, strength: strength * PASCALS_IN_MEGAPASCAL };
}

/** The other standing props whose boxes touch a prop's, in the order of their creation. */
export function propsTouching(prop: Prop): Prop[] {
    const { box } = prop;
    return propsNear(prop.registry, box.position, length(box.half) + TOUCH_GAP)
        .filter(other => other !== prop && isStanding(other))
        .filter(other => gapBetween(box, other.box, normal, TOUCH_GAP) <= TOUCH_GAP)
        .sort((a, b) => a.serial - b.serial);
}

/**
 * What falls depends on every structure that a prop touches, directly or not. So its damage waits until all of them
 * have their fractures, and behind any damage of theirs that has waited.
 */
export function mustWait(prop: Prop): boolean {
    const { loading, breakables: { cache, heldDamage } } = prop.registry;
    if (loading.size + heldDamage.length === 0 && cache.jobs.queued === 0) return false;
    const touching = new Set([prop]);
    for (const member of touching) {
        const isReady = !!member.structure || !!member.assets.fracture?.set.value.tree;
        if (!isReady || heldDamage.some(({ breakable }) => breakable === member)) return true;
        for (const other of propsTouching(member).filter(isPartial)) touching.add(other);
    }
    return false;
}
