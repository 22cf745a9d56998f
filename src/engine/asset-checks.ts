import { Asset, Entity, Material, Mesh, Sound } from 'playcanvas';
import type { Check } from '../core/validate';
import { reject } from '../core/validate';

/** What code may give in place of an asset of each type. */
const STAND_INS: Record<string, new (...args: never[]) => object> = {
    material: Material, mesh: Mesh, template: Entity, audio: Sound
};

/** Accepts null, an asset of any of the types, and what stands in for one. */
export function assetOf(...types: string[]): Check {
    return (name, value) => {
        const fits = (type: string): boolean =>
            (value instanceof Asset ? value.type === type : type in STAND_INS && value instanceof STAND_INS[type]);
        if (value !== null && !types.some(fits)) reject(name, value, `a ${types[0]} asset`);
    };
}

export function checkEntity(name: string, value: unknown): void {
    if (value !== null && !(value instanceof Entity)) reject(name, value, 'an Entity');
}
