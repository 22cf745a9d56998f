import type { Material } from 'playcanvas';
import { ShaderMaterial, StandardMaterial } from 'playcanvas';
import type { Slot } from '../../core/handles';
import { PIECE_FEED } from './piece-feed';
import type { PieceMeshes } from './piece-meshes';
import type { PageStyle, PieceSink } from './piece-page';
import { PiecePage } from './piece-page';
import type { Renderer } from '../../render/renderer';

/** How one prop wants its pieces drawn. */
export interface LookStyle extends PageStyle {
    /** One for each material of the model, rather than for each surface. */
    readonly materials: readonly Material[];
    /** For cut faces. Null takes one that goes with the outside. */
    readonly inner: Material | null;
}

/** What a cut face keeps of the material that it was under. */
const KEPT_INSIDE = [
    'diffuseMap', 'diffuseMapTiling', 'diffuseMapOffset', 'diffuseMapRotation', 'diffuseMapChannel',
    'diffuseVertexColor', 'vertexColorGamma', 'useSkybox', 'useFog', 'useTonemap', 'ambient'
] as const;
const INNER_SHADE = 0.85;

/** The pages that draw one set of pieces in one set of materials. */
export class PieceLook {
    private readonly pages: PiecePage[];
    private readonly style: PageStyle;
    private readonly sources: Material[];
    /** The materials that were made here. */
    private readonly own: Material[] = [];

    constructor(private readonly renderer: Renderer, private readonly meshes: PieceMeshes, style: LookStyle) {
        this.sources = meshes.packed.surfaces.map(({ material, isCut }) => {
            const outer = style.materials[material] ?? style.materials[0], wanted = isCut ? style.inner : outer;
            if (wanted && canFollowPieces(wanted)) return wanted;
            return this.own[this.own.push(insideOf(outer)) - 1];
        });
        const materials = renderer.materialsFor(PIECE_FEED);
        this.style = { ...style, materials: this.sources.map(source => materials.acquire(source)) };
        this.pages = [new PiecePage(renderer, meshes, this.style)];
    }

    get isEmpty(): boolean {
        return this.pages.every(page => page.sinks.length === 0);
    }

    warmUp(): void {
        this.pages[0].warmUp();
    }

    open(slots: readonly Slot[]): PieceSink {
        const { pages } = this;
        if (pages.every(page => page.isFull)) pages.push(new PiecePage(this.renderer, this.meshes, this.style));
        return pages.find(page => !page.isFull)!.open(slots);
    }

    close(sink: PieceSink): void {
        const { page } = sink, index = this.pages.indexOf(page);
        page.close(sink);
        if (index > 0 && page.sinks.length === 0) this.pages.splice(index, 1)[0].destroy();
    }

    destroy(): void {
        for (const page of this.pages) page.destroy();
        for (const source of this.sources) this.renderer.materialsFor(PIECE_FEED).release(source);
        for (const material of this.own) material.destroy();
    }
}

/**
 * A shader of the game's own must take its matrix from the engine's chunk, or it would draw every piece at the
 * origin.
 */
function canFollowPieces(material: Material): boolean {
    if (!(material instanceof ShaderMaterial)) return material instanceof StandardMaterial;
    const { vertexGLSL, vertexWGSL } = material.shaderDesc ?? {};
    return `${vertexGLSL}${vertexWGSL}`.includes('transformCoreVS');
}

/** Matt, and a shade darker than the spot of the outside that the cut face's second UVs and colours come from. */
function insideOf(outer: Material): Material {
    const isStandard = outer instanceof StandardMaterial;
    // Glass is glass all through, and what is unlit has no matt.
    const isAlike = isStandard && (outer.transparent || outer.refraction > 0 || !outer.useLighting);
    const inner = isAlike ? outer.clone() : new StandardMaterial();
    inner.name = `${outer.name} inside`;
    if (isStandard && !isAlike) {
        Object.assign(inner, Object.fromEntries(KEPT_INSIDE.map(key => [key, outer[key as keyof StandardMaterial]])));
        inner.diffuse = outer.diffuse.clone().mulScalar(INNER_SHADE);
    }
    inner.diffuseMapUv = inner.emissiveMapUv = inner.opacityMapUv = 1;
    inner.update();
    return inner;
}
