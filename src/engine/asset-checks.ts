import { Asset, Entity, Material, Mesh, Sound } from 'playcanvas';
import type { Check } from '../core/validate';
import { reject } from '../core/validate';

/** By asset type: the class of object that code may give in place of an asset. */
const RESOURCE_CLASSES: Record<string, new (...args: never[]) => object> = {
    material: Material, mesh: Mesh, template: Entity, audio: Sound
};

/** A check that accepts null, an asset of any of the types, or an object of such a type's resource class. */
export function assetOf(...types: string[]): Check {
    const article = types[0].startsWith('a') ? 'an' : 'a';
    return (name, value) => {
        const fits = (type: string): boolean => {
            if (value instanceof Asset) return value.type === type;
            return type in RESOURCE_CLASSES && value instanceof RESOURCE_CLASSES[type];
        };
        if (value !== null && !types.some(fits)) reject(name, value, `${article} ${types[0]} asset`);
    };
}

export function checkEntity(name: string, value: unknown): void {
    if (value !== null && !(value instanceof Entity)) reject(name, value, 'an Entity');
}
