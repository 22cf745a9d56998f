// Entities that differ by a tint become instances that differ by their colour, which multiplies the model's.
import type { Entity, Material, StandardMaterial } from 'playcanvas';
import { Color } from 'playcanvas';
import type { Model } from '../../engine/model';
import { shownComponents, shownMeshInstances, subtreeOf } from '../../engine/model-reader';

const TINT = 'material_diffuse';
const CHANNELS = [0, 1, 2];
const GAMMA = 2.2;

/**
 * The colours that give instances the tints of the entities that they replace. Undefined if none has a tint.
 * @param mayBrighten - Whether the model's tint may be raised to cover all of theirs, since a colour can only darken.
 */
export function colorsOfTints(
    model: Model, entities: readonly Entity[], mayBrighten: boolean
): Float32Array | undefined {
    const copies = entities.map(entity => shownMeshInstances(shownComponents(subtreeOf(entity))));
    let colors: Float32Array | undefined;
    model.parameters.forEach((parameters, part) => {
        const tints = copies.map(copy => (copy[part]?.getParameter(TINT) as { data: number[] } | undefined)?.data);
        if (!tints.some(Boolean)) return;
        const plain = diffuseOf(model.materials[part]);
        const own = parameters.values.get(TINT) as number[] | undefined ?? plain;
        const brightest = (k: number): number => tints.reduce((most, tint) => Math.max(most, (tint ?? plain)[k]), 0);
        const base = mayBrighten ? CHANNELS.map(brightest) : own;
        if (mayBrighten) parameters.set(TINT, base);
        colors ??= Float32Array.from(tints.flatMap(tint =>
            [...CHANNELS.map(k => (base[k] > 0 ? Math.min((tint ?? plain)[k] / base[k], 1) ** (1 / GAMMA) : 1)), 1]
        ));
    });
    return colors;
}

/** In linear space, as a tint is. */
function diffuseOf(material: Material): number[] {
    const { r, g, b } = new Color().linear((material as StandardMaterial).diffuse ?? Color.WHITE);
    return [r, g, b];
}
