import type { AppBase, Entity, Material, Mesh } from 'playcanvas';
import { Asset, LAYERID_WORLD, Mat4 } from 'playcanvas';
import type { Lease } from '../../core/ref-cache';
import { loadMeshes } from '../../engine/assets';
import { readPart } from '../../engine/meshes';
import { resourceOf } from '../../engine/resources';
import { largestFactor } from '../../geometry/shape';
import { packSteps } from '../fracture/pack';
import type { FractureReply } from '../fracture/request';
import { runToEnd } from '../fracture/steps';
import type { PropConfig } from '../profiles/config';
import { pieceCountOf } from '../profiles/profile';
import type { PieceStyle } from '../view/piece-view';
import type { BakedTransform } from './baked-transform';
import { makeChunks, spreadMeshes } from './chunks';
import type { FractureCache, PieceFactory } from './fracture-cache';
import type { IntactModel } from './intact-model';
import { checkTriangleCount } from './intact-model';
import { ModelParts, haveLoaded, meshInstancesOf, subtreeOf } from './model-parts';
import type { PieceSet } from './piece-set';

/** One way in which a breakable can come apart: as a fracture, or as scattered chunks. */
export interface DebrisSource {
    readonly set: Lease<PieceSet>;
    /** How to draw the pieces, going by the materials that the model has at the time of the call. */
    style(): PieceStyle;
}

/** What debris takes over from a render or model component. */
interface DrawSettings {
    readonly layers: readonly number[];
    readonly castShadows: boolean;
    readonly receiveShadows: boolean;
}

/** A breakable's leases on the shared model and pieces. They hold for one config, and one state of the meshes. */
export class BreakableAssets {
    readonly parts: ModelParts;
    readonly model: Lease<IntactModel>;
    /** Each is null if the config has no use for it. The fracture is also null while a model for it is loading. */
    readonly fracture: DebrisSource | null = null;
    readonly scatter: DebrisSource | null = null;
    readonly isModelLoading: boolean;
    /** The entities of the config's `fracturedModel`. */
    prefracturedEntities: readonly Entity[] = [];
    private readonly drawSettings: DrawSettings;

    /** @param entities - The entities that draw the model, with their root first. */
    constructor(
        private readonly app: AppBase, private readonly cache: FractureCache, entities: readonly Entity[],
        private readonly config: PropConfig, private readonly transform: BakedTransform
    ) {
        this.isModelLoading = !haveLoaded(app, entities);
        this.parts = new ModelParts(entities[0], this.isModelLoading ? [] : entities, transform.bake);
        this.model = cache.leaseModel(this.parts);
        const firstComponent = entities.map(({ render, model }) => render ?? model).find(Boolean);
        this.drawSettings = firstComponent ?? { layers: [LAYERID_WORLD], castShadows: true, receiveShadows: true };

        const { mode, fallback, maxDebrisPieces } = config;
        if (mode === 'fracture' && !this.isModelLoading) this.fracture = this.leaseFracture();
        const mayScatter = mode === 'scatter' || (mode === 'fracture' && fallback);
        if (mayScatter && maxDebrisPieces > 0) this.scatter = this.leaseScatter();
    }

    get layers(): readonly number[] {
        return this.drawSettings.layers;
    }

    release(): void {
        this.fracture?.set.release();
        this.scatter?.set.release();
        this.model.release();
    }

    /** A fracture is computed unless the config has a `fracturedModel` whose asset has loaded. */
    private leaseFracture(): DebrisSource | null {
        const { fracturedModel } = this.config;
        const root = fracturedModel instanceof Asset ? this.cache.instanceOf(fracturedModel) : fracturedModel;
        return root ? this.leasePrefractured(root) : this.leaseComputed();
    }

    private leaseComputed(): DebrisSource {
        const { config, model } = this;
        const { geometry, problem, materialOf } = model.value;
        const options = {
            pieces: pieceCountOf(config),
            seed: config.seed,
            pattern: config.pattern,
            maxHullVertices: config.maxHullVertices,
            minFragmentSize: config.minFragmentSize * unitsPerMetre(this.transform)
        };
        const key = `${model.key} computed ${Object.values(options)}`;
        return this.lease(key, () => this.parts.materials(this.app), () =>
            problem ?? { models: [geometry], isPrefractured: false, materialOf, options });
    }

    /** Each entity under `root` that draws something is one piece. */
    private leasePrefractured(root: Entity): DebrisSource | null {
        const { app, config: { maxHullVertices } } = this;
        const entities = subtreeOf(root);
        this.prefracturedEntities = entities;
        if (!haveLoaded(app, entities)) return null;
        const parts = new ModelParts(root, entities, this.transform.bake);
        return this.lease(`${parts.key} prefractured ${maxHullVertices}`, () => parts.materials(app), () => {
            const problem = checkTriangleCount(parts.triangleCount);
            if (problem) return problem;
            const geometry = parts.read();
            const models = entities
                .map(entity => geometry.splice(0, meshInstancesOf([entity]).length))
                .filter(model => model.length > 0);
            return { models, isPrefractured: true, materialOf: parts.materialOf, options: { maxHullVertices } };
        });
    }

    private leaseScatter(): DebrisSource {
        const { app, config, model } = this;
        const meshes = this.loadedDebrisMeshes();
        const meshIds = meshes.map(list => list.map(({ id }) => id).join('+'));
        const key = `${model.key} scatter ${config.maxDebrisPieces} ${meshIds} ${config.maxHullVertices}`;
        const materials = (): Material[] => {
            const override = resourceOf<Material>(config.debrisMaterial);
            return this.parts.materials(app).map(own => override ?? own);
        };
        return this.lease(key, materials, () => packScatter(model.value, meshes, config));
    }

    /** One list of meshes for each of the config's `debrisMeshes` that has loaded. */
    private loadedDebrisMeshes(): Mesh[][] {
        return this.config.debrisMeshes.flatMap((source) => {
            const meshes = source instanceof Asset ? loadMeshes(this.app, source) : source && [source];
            return meshes?.length ? [meshes] : [];
        });
    }

    private lease(key: string, materials: () => Material[], create: PieceFactory): DebrisSource {
        const style = (): PieceStyle => ({
            materials: materials(),
            innerMaterial: resourceOf<Material>(this.config.innerMaterial),
            layers: [...this.drawSettings.layers],
            castShadows: this.drawSettings.castShadows,
            receiveShadows: this.drawSettings.receiveShadows,
            mirrored: this.transform.scale.x < 0
        });
        return { set: this.cache.leasePieces(key, style(), create), style };
    }
}

/** The model's units in a metre, rounded up to a power of 2^(1/4) so that copies of similar size share a fracture. */
function unitsPerMetre({ scale }: BakedTransform): number {
    const exponent = Math.log2(1 / largestFactor(scale));
    return 2 ** (Math.ceil(exponent * 4 - 1e-3) / 4);
}

/** The pieces of a scatter: the game's debris meshes if there are any, and otherwise generic chunks. */
function packScatter({ geometry, box, materialOf }: IntactModel, meshes: Mesh[][], config: PropConfig): FractureReply {
    const count = config.maxDebrisPieces;
    if (meshes.length === 0) return runToEnd(packSteps(makeChunks(geometry, box, count), [...materialOf, 0]));
    const models = meshes.map(list => list.map(mesh => readPart(mesh, Mat4.IDENTITY)));
    const fragments = spreadMeshes(models, box, count, config.maxHullVertices);
    return runToEnd(packSteps(fragments, meshes.flat().map(() => 0)));
}
