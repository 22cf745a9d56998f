// A support that goes leaves a copy of its shape with the structures near it. They need that to be founded as they
// were built, and a static one goes on standing on it.
import { Vec3 } from 'playcanvas';
import { distance, length } from '../../../core/vector';
import type { Solid } from '../../../geometry/solid';
import { isStanding } from '../../breakables/breakable';
import { TOUCH_GAP } from '../../structures/contacts';
import type { Prop, PropRegistry } from '../entity/prop';
import { propsNear } from '../entity/prop';
import { isPartial, mustWait } from './partial-props';

/** Metres. A save rounds a support's place and size by less. */
const SAME_PLACE = 1e-3;

/** Tells the structures of the supports that have gone. Call before a prop arrives, since it never stood on those. */
export function findSuspects(registry: PropRegistry): void {
    const { goneSupports, suspects } = registry.structures;
    for (const solid of goneSupports.splice(0)) {
        for (const prop of propsNear(registry, solid.position, length(solid.half) + solid.rounding + TOUCH_GAP)) {
            if (isPartial(prop) && addGoneSupports(prop, [solid])) suspects.add(prop);
        }
    }
}

/** The structures that have lost supports, and are ready to be settled. Those that are not stay suspects. */
export function takeSuspects(registry: PropRegistry): Prop[] {
    const { suspects } = registry.structures;
    findSuspects(registry);
    const ready = [...suspects].filter(prop => !isStanding(prop) || !mustWait(prop));
    for (const prop of ready) suspects.delete(prop);
    return ready.filter(prop => isStanding(prop) && isPartial(prop)).sort((a, b) => a.serial - b.serial);
}

/** Keeps those of some solids that a prop may have touched, and returns whether there were any. */
export function addGoneSupports(prop: Prop, solids: readonly Solid[]): boolean {
    const near = solids.filter(({ position, half, rounding }) =>
        distance(prop.box.nearestInBox(new Vec3(), position), position) <= length(half) + rounding + TOUCH_GAP);
    prop.goneSupports.push(...unknownTo(prop, near));
    return near.length > 0;
}

export function forgetGoneSupports(prop: Prop): void {
    if (!keepsSupports(prop)) prop.goneSupports.length = 0;
}

/** Whether a structure goes on standing on props that have gone. */
export function keepsSupports({ config }: Prop): boolean {
    return config.physics === 'static';
}

/** A static structure forgets no support, and one may be reset and go again any number of times. */
export function unknownTo({ goneSupports }: Prop, solids: readonly Solid[]): Solid[] {
    return solids.filter(({ position, half }) =>
        !goneSupports.some(known => distance(known.position, position) + distance(known.half, half) < SAME_PLACE));
}
