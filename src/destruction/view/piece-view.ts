import type { Material } from 'playcanvas';
import { ShaderMaterial, StandardMaterial } from 'playcanvas';
import type { Slot } from '../../core/handles';
import type { Lease } from '../../core/ref-cache';
import type { Shadows } from '../../engine/model-reader';
import type { ParameterSet } from '../../engine/parameters';
import { keyOfParameters } from '../../engine/parameters';
import { setShadows } from '../../render/mesh-instances';
import type { Renderer } from '../../render/renderer';
import type { PieceDraw, PieceStyle } from './piece-draws';
import { PIECE_FEED } from './piece-feed';
import type { PieceMeshes } from './piece-meshes';
import type { PageStyle, PieceSink, RigidPieces } from './piece-page';
import { PiecePage } from './piece-page';

/** The properties that a cut face's material takes from the outer material. */
const INHERITED_PROPERTIES = [
    'diffuseMap', 'diffuseMapTiling', 'diffuseMapOffset', 'diffuseMapRotation', 'diffuseMapChannel',
    'diffuseVertexColor', 'vertexColorGamma', 'useSkybox', 'useFog', 'useTonemap', 'ambient',
    // A cut face whose spot is in the clear part of a cut-out is clear too, and not whatever colour is hidden there.
    'alphaTest', 'opacityMap', 'opacityMapTiling', 'opacityMapOffset', 'opacityMapRotation', 'opacityMapChannel'
] as const;
/** The factor on the outer material's diffuse colour. */
const INNER_SHADE = 0.85;

/** Draws one set of pieces in one style, for any number of broken copies, on as many pages as they need. */
export class PieceView {
    private readonly pages: PiecePage[] = [];
    private readonly pageStyle: PageStyle;
    private readonly shadows: (Shadows | undefined)[];
    /** For each draw, the material of which the pages use an instanced variant. */
    private readonly sourceMaterials: Material[];
    /** The source materials that were created here, and must be destroyed here. */
    private readonly ownMaterials: Material[] = [];

    /** @param meshes - One mesh for each of `draws`. The view releases them. */
    constructor(
        private readonly renderer: Renderer, private readonly meshes: Lease<PieceMeshes>,
        { layers, castShadows, receiveShadows, mirrored }: PieceStyle, draws: readonly PieceDraw[]
    ) {
        this.sourceMaterials = draws.map(({ material, isInside }) => {
            if (!isInside && supportsInstancing(material)) return material;
            const created = createInnerMaterial(material);
            this.ownMaterials.push(created);
            return created;
        });
        const materials = this.sourceMaterials.map(source => renderer.materialsFor(PIECE_FEED).acquire(source));
        this.pageStyle = { layers, castShadows, receiveShadows, mirrored, materials };
        this.shadows = draws.map(draw => draw.shadows);
        this.emptyPage().setParameters(draws.map(draw => draw.parameters));
    }

    get isEmpty(): boolean {
        return this.pages.every(page => page.isEmpty);
    }

    warmUp(): void {
        this.pages[0].markChanged();
        this.renderer.warmUp(this.pages[0]);
    }

    /** Adds a broken copy, to a page of copies with equal parameters. See `PiecePage.open`. */
    open(slots: readonly Slot[], rigid: RigidPieces | null, parameters: readonly ParameterSet[]): PieceSink {
        const key = keyOfParameters(parameters);
        const page = this.pages.find(each => !each.isFull && each.parametersKey === key);
        return (page ?? this.emptyPage().setParameters(parameters)).open(slots, rigid);
    }

    /** A page that this leaves empty is destroyed, unless no other is empty. */
    close(sink: PieceSink): void {
        const { page } = sink;
        page.close(sink);
        if (!page.isEmpty || !this.pages.some(other => other !== page && other.isEmpty)) return;
        this.pages.splice(this.pages.indexOf(page), 1);
        page.destroy();
    }

    destroy(): void {
        const variants = this.renderer.materialsFor(PIECE_FEED);
        for (const page of this.pages) page.destroy();
        for (const source of this.sourceMaterials) variants.release(source);
        for (const material of this.ownMaterials) material.destroy();
        this.meshes.release();
    }

    private emptyPage(): PiecePage {
        return this.pages.find(page => page.isEmpty) ?? this.addPage();
    }

    private addPage(): PiecePage {
        const page = new PiecePage(this.renderer, this.meshes.value, this.pageStyle);
        this.shadows.forEach((shadows, i) => shadows && setShadows(page.meshInstances[i], shadows));
        this.pages.push(page);
        return page;
    }
}

/** A game's own shader must take its matrix from the engine's chunk, or it would draw every piece at the origin. */
function supportsInstancing(material: Material): boolean {
    if (!(material instanceof ShaderMaterial)) return material instanceof StandardMaterial;
    const { vertexGLSL, vertexWGSL } = material.shaderDesc ?? {};
    return `${vertexGLSL}${vertexWGSL}`.includes('transformCoreVS');
}

/**
 * A material for cut faces: matt, and a shade darker than the outside. A cut face's second UVs and its colours are
 * those of a spot on the outside, so the maps are read through the second UVs.
 */
function createInnerMaterial(outer: Material): Material {
    const isStandard = outer instanceof StandardMaterial;
    // Transparent and unlit materials look the same inside as outside.
    const isUniform = isStandard && (outer.transparent || outer.refraction > 0 || !outer.useLighting);
    const inner = isUniform ? outer.clone() : new StandardMaterial();
    inner.name = `${outer.name} inside`;
    if (isStandard && !isUniform) {
        const inherited = INHERITED_PROPERTIES.map(key => [key, outer[key as keyof StandardMaterial]]);
        Object.assign(inner, Object.fromEntries(inherited));
        inner.diffuse = outer.diffuse.clone().mulScalar(INNER_SHADE);
    }
    inner.diffuseMapUv = 1;
    inner.emissiveMapUv = 1;
    inner.opacityMapUv = 1;
    inner.update();
    return inner;
}
