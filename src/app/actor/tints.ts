// Entities that differ by a tint become instances that differ by their colour, which multiplies the model's tint. A
// colour can only darken, so the model's tint has to be as bright as the brightest of theirs.
import type { Entity, Material, StandardMaterial } from 'playcanvas';
import { Color } from 'playcanvas';
import { channelOf, packColor } from '../../core/color';
import type { Model } from '../../engine/model';
import { shownComponents, shownMeshInstances, subtreeOf } from '../../engine/model-reader';
import type { Pool } from '../../instances/data/pool';
import type { World } from '../../instances/data/world';
import { markUndrawn } from '../../instances/state/changes';

/** Red, green and blue, in linear space. */
type Tint = readonly number[];

/** For each part of a model, the tint of each copy. Null for a part that no copy has tinted. */
type CopyTints = readonly (Tint[] | null)[];

const TINT = 'material_diffuse';
const CHANNELS = [0, 1, 2];
const GAMMA = 2.2;

export function tintsOf(model: Model, entities: readonly Entity[]): CopyTints {
    const copies = entities.map(entity => shownMeshInstances(shownComponents(subtreeOf(entity))));
    return model.materials.map((material, part) => {
        const tints = copies.map(copy => (copy[part]?.getParameter(TINT) as { data: Tint } | undefined)?.data);
        const plain = diffuseOf(material);
        return model.parameters[part] && tints.some(Boolean) ? tints.map(tint => tint ?? plain) : null;
    });
}

/** For a model that is only the first of the copies, whose own tint need not be kept. */
export function adoptTints(model: Model, tints: CopyTints): void {
    tints.forEach((list, part) => list && model.parameters[part].set(TINT, brightest(list)));
}

/**
 * Raises a model's tint to cover the copies', and returns the factors of the colour that undoes that. An instance has
 * one colour, so a model whose parts differ in tint is left as it is.
 */
export function brightenTint(model: Model, tints: CopyTints): Tint {
    const [own, ...others] = tints.map((_, part) => tintOf(model, part));
    const isEven = others.every(other => CHANNELS.every(k => other[k] === own[k]));
    const raised = isEven ? brightest([own, ...tints.find(Boolean)!]) : own;
    if (CHANNELS.some(k => raised[k] > own[k])) {
        for (const parameters of model.parameters) parameters.set(TINT, raised as number[]);
    }
    return colorBetween(raised, own);
}

/** The colours that give instances the copies' tints, going by the first part that has any. */
export function colorsOfTints(model: Model, tints: CopyTints): Float32Array {
    const part = tints.findIndex(Boolean), base = tintOf(model, part);
    return Float32Array.from(tints[part]!.flatMap(tint => [...colorBetween(base, tint), 1]));
}

/** Multiplies a packed colour. */
export function dim(color: number, [r, g, b]: Tint): number {
    return packColor(channelOf(color, 0) * r, channelOf(color, 1) * g, channelOf(color, 2) * b, channelOf(color, 3));
}

export function dimInstances(world: World, pool: Pool, factors: Tint): void {
    if (factors.every(factor => factor === 1)) return;
    const { color } = world.table;
    for (const slot of pool.members) {
        color[slot] = dim(color[slot], factors);
        markUndrawn(world, slot);
    }
}

function tintOf({ parameters, materials }: Model, part: number): Tint {
    return parameters[part].values.get(TINT) as Tint | undefined ?? diffuseOf(materials[part]);
}

function brightest(tints: readonly Tint[]): number[] {
    return CHANNELS.map(k => tints.reduce((most, tint) => Math.max(most, tint[k]), 0));
}

/** The colour, in gamma space, that comes nearest to turning `base` into `tint`. */
function colorBetween(base: Tint, tint: Tint): Tint {
    return CHANNELS.map(k => (base[k] > 0 ? Math.min(tint[k] / base[k], 1) ** (1 / GAMMA) : 1));
}

function diffuseOf(material: Material): Tint {
    const { r, g, b } = new Color().linear((material as StandardMaterial).diffuse ?? Color.WHITE);
    return [r, g, b];
}
