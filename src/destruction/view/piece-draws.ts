// Decides which surfaces of a fracture are drawn together, from how the model looks when it breaks.
import type { Material, MeshInstance, StandardMaterial } from 'playcanvas';
import type { DrawSettings, Shadows } from '../../engine/model-reader';
import { ParameterSet } from '../../engine/parameters';
import type { PackedSurface } from '../fracture/pack';

export interface PartLook {
    readonly material: Material;
    readonly parameters: ParameterSet;
    /** The mesh instance that the parameters were copied from, if any. */
    readonly source?: MeshInstance;
    /** In place of the style's. */
    readonly shadows?: Shadows;
    readonly isHidden?: boolean;
}

/** How the pieces of one breakable are to be drawn. */
export interface PieceStyle extends DrawSettings {
    /** One for each part of the model, and at least one. */
    readonly looks: readonly PartLook[];
    /** For cut faces. If null, a material is made to go with the outside. */
    readonly innerMaterial: Material | null;
    readonly mirrored: boolean;
}

/** Surfaces that look alike. */
export interface PieceDraw extends Omit<PartLook, 'source' | 'isHidden'> {
    /** Whether to draw with an inner material made from `material`, and not with that itself. */
    readonly isInside: boolean;
    /** The same for draws that differ only in their parameters and their surfaces. */
    readonly styleKey: string;
    /** Indices into the fracture's surfaces. */
    readonly surfaces: number[];
}

export function planDraws(surfaces: readonly PackedSurface[], { looks, innerMaterial }: PieceStyle): PieceDraw[] {
    const innerLook = innerMaterial && { material: innerMaterial, parameters: new ParameterSet() };
    const draws = new Map<string, PieceDraw>();
    surfaces.forEach(({ part, isCut, isEdge, hasTangents }, i) => {
        const outerLook = looks[part] ?? looks[0];
        if (outerLook.isHidden) return;
        // The edges of a leaf's pieces would cross its clear part too.
        if (isEdge && isCutOut(outerLook.material)) return;
        const { material, parameters } = (isCut && innerLook) || outerLook;
        const isInside = isCut && !innerLook;
        const { shadows } = outerLook;
        const styleKey = `${material.id} ${isInside} ${shadows?.castShadows} ${shadows?.receiveShadows}`;
        const key = `${styleKey} ${hasTangents} ${parameters.key}`;
        if (!draws.has(key)) draws.set(key, { material, parameters, shadows, isInside, styleKey, surfaces: [] });
        draws.get(key)!.surfaces.push(i);
    });
    return [...draws.values()];
}

/** Whether a material may be clear in some places and not in others. */
function isCutOut(material: Material): boolean {
    const standard = material as StandardMaterial;
    if (!standard.opacityMap && !standard.opacityVertexColor) return false;
    const usesOpacity = material.alphaTest > 0 || material.alphaToCoverage || material.transparent;
    return usesOpacity || standard.opacityDither !== 'none';
}
