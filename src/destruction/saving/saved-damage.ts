// The damage that waits for a profile, a model or a fracture, to and from a save. After a load the next frame deals it.
import { Vec3 } from 'playcanvas';
import { toArray } from '../../core/vector';
import type { SavedDamage } from '../../save/format';
import { fromJson, toJson } from '../../save/json';
import type { DamageInput } from '../breakables/damage';

export function captureDamage(input: DamageInput): Omit<SavedDamage, 'prop' | 'handle'> {
    const { amount, type = null, blast } = input;
    const [point, impulse, addedVelocity] = [input.point, input.impulse, input.addedVelocity]
        .map(each => (each ? toArray(each) : null));
    return {
        amount,
        type,
        point,
        impulse,
        addedVelocity,
        isAlreadyPushed: !!input.isAlreadyPushed,
        leavesNoDecal: !!input.leavesNoDecal,
        source: toJson(input.source),
        blast: blast ? { ...blast, origin: toArray(blast.origin) } : null
    };
}

export function restoreDamage(saved: SavedDamage): DamageInput {
    const { amount, type, isAlreadyPushed, leavesNoDecal, source, blast } = saved;
    const [point, impulse, addedVelocity] = [saved.point, saved.impulse, saved.addedVelocity]
        .map(each => (each ? new Vec3(each) : undefined));
    return {
        amount,
        type: type ?? undefined,
        point,
        impulse,
        addedVelocity,
        isAlreadyPushed,
        leavesNoDecal,
        source: source === null ? undefined : fromJson(source),
        blast: blast ? { ...blast, origin: new Vec3(blast.origin) } : undefined
    };
}
