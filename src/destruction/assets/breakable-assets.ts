import type { AppBase, Entity, Material, Mesh } from 'playcanvas';
import { Asset, LAYERID_WORLD, Mat4 } from 'playcanvas';
import type { Lease } from '../../core/ref-cache';
import { makeChunks, spreadMeshes } from './chunks';
import { pieceCountOf } from '../profiles/profile';
import { readPart } from '../../engine/meshes';
import { loadMeshes } from '../../engine/assets';
import type { Outcome } from '../fracture/order';
import { packSteps } from '../fracture/pack';
import { finish } from '../fracture/steps';
import { largestFactor } from '../../geometry/shape';
import type { LookStyle } from '../view/piece-view';
import type { PropConfig } from '../profiles/config';
import type { Library } from './fracture-cache';
import { Parts, haveLoaded, subtreeOf } from './model-parts';
import type { PieceSet } from './piece-set';
import type { PropPlacement } from './baked-transform';
import type { PropModel } from './prop-model';
import { refusalOf } from './prop-model';
import { resourceOf } from '../../engine/resources';

/** One way in which a prop can come apart. */
export interface Breakup {
    readonly set: Lease<PieceSet>;
    /** As the prop's materials are when it is called. */
    style(): LookStyle;
}

/** What one prop holds of the library, for one config and one state of its meshes. */
export class Kit {
    readonly parts: Parts;
    readonly model: Lease<PropModel>;
    readonly fracture: Breakup | null = null;
    readonly scatter: Breakup | null = null;
    /** Whether the prop's own model is still loading. */
    readonly incomplete: boolean;
    /** The entities of its fractured model. */
    adopted: readonly Entity[] = [];
    /** The first entity's render component, or the next best, which says how debris is drawn. */
    private readonly drawing: { layers: readonly number[]; castShadows: boolean; receiveShadows: boolean };

    /** @param entities - The prop's entity, and those of its descendants that are part of it. */
    constructor(
        private readonly app: AppBase, private readonly library: Library, entities: readonly Entity[],
        private readonly config: PropConfig, private readonly placement: PropPlacement
    ) {
        this.incomplete = !haveLoaded(app, entities);
        this.parts = new Parts(entities[0], this.incomplete ? [] : entities, placement.bake);
        this.model = library.model(this.parts);
        this.drawing = entities.map(({ render, model }) => render ?? model).find(Boolean) ??
            { layers: [LAYERID_WORLD], castShadows: true, receiveShadows: true };
        const { mode, fallback, maxDebrisPieces, fracturedModel } = config;
        if (mode === 'fracture' && !this.incomplete) this.fracture = fracturedModel ? this.adopt() : this.cut();
        const scatters = mode === 'scatter' || (mode === 'fracture' && fallback);
        if (scatters && maxDebrisPieces > 0) this.scatter = this.spread();
    }

    get layers(): readonly number[] {
        return this.drawing.layers;
    }

    release(): void {
        for (const lease of [this.fracture?.set, this.scatter?.set, this.model]) lease?.release();
    }

    private cut(): Breakup {
        const { config, model: { key, value: { geometry, refusal, materialOf } } } = this;
        // In the model's units, rounded up to a step of a fifth so that copies of similar size share.
        const perMetre = 2 ** (Math.ceil(Math.log2(1 / largestFactor(this.placement.scale)) * 4 - 1e-3) / 4);
        const { seed, pattern, maxHullVertices, minFragmentSize } = config;
        const options = {
            pieces: pieceCountOf(config),
            seed,
            pattern,
            maxHullVertices,
            minFragmentSize: minFragmentSize * perMetre
        };
        return this.breakup(`${key} cut ${Object.values(options)}`, () => this.parts.materials(this.app), () =>
            refusal ?? { models: [geometry], isCut: false, materialOf, options });
    }

    /** Each entity of the fractured model that draws something is a piece. */
    private adopt(): Breakup | null {
        const { app, config: { fracturedModel: source, maxHullVertices } } = this;
        const root = source instanceof Asset ? this.library.specimen(source) : source;
        if (!root) return this.cut();
        const entities = this.adopted = subtreeOf(root);
        if (!haveLoaded(app, entities)) return null;
        const parts = new Parts(root, entities, this.placement.bake);
        return this.breakup(`${parts.key} adopt ${maxHullVertices}`, () => parts.materials(app), () => {
            const refusal = refusalOf(parts.triangleCount), geometry = refusal ? [] : parts.read();
            const models = entities.map(entity => geometry.splice(0, Parts.drawnBy([entity]).length));
            const { materialOf } = parts, options = { maxHullVertices };
            return refusal ?? { models: models.filter(each => each.length > 0), isCut: true, materialOf, options };
        });
    }

    private spread(): Breakup {
        const { app, config, model: { key, value: { geometry, box, materialOf } } } = this;
        const count = config.maxDebrisPieces, meshes = this.debrisMeshes();
        const materials = (): Material[] => {
            const given = resourceOf<Material>(config.debrisMaterial);
            return this.parts.materials(app).map(own => given ?? own);
        };
        const make = (): Outcome => {
            if (meshes.length === 0) return finish(packSteps(makeChunks(geometry, box, count), [...materialOf, 0]));
            const models = meshes.map(list => list.map(mesh => readPart(mesh, Mat4.IDENTITY)));
            const fragments = spreadMeshes(models, box, count, config.maxHullVertices);
            return finish(packSteps(fragments, meshes.flat().map(() => 0)));
        };
        const ids = meshes.map(list => list.map(({ id }) => id).join('+'));
        return this.breakup(`${key} spread ${count} ${ids} ${config.maxHullVertices}`, materials, make);
    }

    /** Those that have loaded. */
    private debrisMeshes(): Mesh[][] {
        return this.config.debrisMeshes.flatMap((source) => {
            const meshes = source instanceof Asset ? loadMeshes(this.app, source) : source && [source];
            return meshes?.length ? [meshes] : [];
        });
    }

    private breakup(key: string, materials: () => Material[], make: Parameters<Library['pieces']>[2]): Breakup {
        const style = (): LookStyle => ({
            materials: materials(),
            inner: resourceOf<Material>(this.config.innerMaterial),
            layers: [...this.drawing.layers],
            castShadows: this.drawing.castShadows,
            receiveShadows: this.drawing.receiveShadows,
            mirrored: this.placement.scale.x < 0
        });
        return { set: this.library.pieces(key, style(), make), style };
    }
}
