import type { AppBase, Entity, Material, Mesh, MeshInstance } from 'playcanvas';
import { Asset } from 'playcanvas';
import type { Lease } from '../../core/ref-cache';
import { loadMeshes } from '../../engine/assets';
import { defaultMaterial } from '../../engine/model';
import type { MeshComponent, ModelPart } from '../../engine/model-reader';
import {
    componentsOf, drawSettingsOf, haveLoaded, isShown, meshInstancesOf, restPoseOf, shadowsOf, shownComponents,
    subtreeOf
} from '../../engine/model-reader';
import { ParameterSet } from '../../engine/parameters';
import { resourceOf } from '../../engine/resources';
import { readPart } from '../../engine/vertices';
import { largestFactor } from '../../geometry/shape';
import type { SavedParts } from '../../save/format';
import { packSteps } from '../fracture/pack';
import { unbrokenFragment } from '../fracture/prefractured';
import type { FractureReply } from '../fracture/request';
import { runToEnd } from '../fracture/steps';
import type { PropConfig } from '../profiles/config';
import { wantsStructure } from '../profiles/config';
import { pieceCountOf } from '../profiles/profile';
import type { PartLook, PieceStyle } from '../view/piece-draws';
import type { BakedTransform } from './baked-transform';
import { makeChunks, spreadMeshes } from './chunks';
import type { FractureCache, PieceFactory } from './fracture-cache';
import type { IntactModel } from './intact-model';
import { checkTriangleCount } from './intact-model';
import {
    allMeshInstances, breakableMeshInstances, countPartTriangles, keyOfParts, readBakedParts
} from './model-parts';
import type { PieceSet } from './piece-set';

/** One way in which a breakable can come apart: as a fracture, or as scattered chunks. */
export interface DebrisSource {
    readonly set: Lease<PieceSet>;
    /** How to draw the pieces, going by how the model looks at the time of the call. */
    style(): PieceStyle;
}

/** Some parts, and their geometry. */
export interface BakedModel {
    readonly parts: readonly ModelPart[];
    readonly model: Lease<IntactModel>;
}

/** A breakable's leases on the shared model and pieces. They hold for one config, and one state of the meshes. */
export class BreakableAssets implements BakedModel {
    readonly parts: readonly ModelPart[];
    readonly model: Lease<IntactModel>;
    /** Each is null if the config has no use for it. The fracture is also null while a model for it is loading. */
    readonly fracture: DebrisSource | null = null;
    readonly scatter: DebrisSource | null = null;
    readonly isModelLoading: boolean;
    /** The entities of the config's `fracturedModel`. */
    prefracturedEntities: readonly Entity[] = [];
    /** The parts that the game has hidden since the model was read, and what it has shown or added. */
    private hidden: readonly ModelPart[] = [];
    private extras: readonly MeshInstance[] = [];
    private readonly root: Entity;
    private readonly firstComponent: MeshComponent | undefined;

    /**
     * @param entities - The entities that draw the model, with their root first.
     * @param chosen - Its mesh instances, if they are not those that are shown.
     */
    constructor(
        private readonly app: AppBase, private readonly cache: FractureCache, entities: readonly Entity[],
        private readonly config: PropConfig, private readonly transform: BakedTransform,
        chosen?: readonly MeshInstance[]
    ) {
        this.isModelLoading = !haveLoaded(app, componentsOf(entities));
        this.root = entities[0];
        const meshInstances = this.isModelLoading ? [] : chosen ?? breakableMeshInstances(entities);
        this.parts = readBakedParts(this.root, meshInstances, transform.bake);
        this.model = cache.leaseModel(this.parts);
        this.firstComponent = shownComponents(entities)[0];

        const { mode, fallback, maxDebrisPieces } = config;
        if (mode === 'fracture' && !this.isModelLoading) this.fracture = this.leaseFracture();
        const mayScatter = mode === 'scatter' || (mode === 'fracture' && fallback);
        if (mayScatter && maxDebrisPieces > 0) this.scatter = this.leaseScatter();
    }

    get layers(): readonly number[] {
        return drawSettingsOf(this.firstComponent).layers;
    }

    /** Has the debris be of these mesh instances, whichever the model was read with. */
    showOnly(shown: readonly MeshInstance[]): void {
        const { parts } = this;
        this.hidden = parts.filter(({ source }) => !shown.includes(source));
        const extras = shown.filter(each => !parts.some(({ source }) => source === each));
        // A model that is hidden as a whole counts as having all its parts.
        this.extras = extras.length === 0
            ? extras
            : componentsOf(subtreeOf(this.root)).flatMap(component =>
                    meshInstancesOf([component]).filter(each => extras.includes(each) && isShown(component, each)));
    }

    /** Null if it shows just the parts that it was read with. */
    describeParts(): SavedParts | null {
        if (this.hidden.length + this.extras.length === 0) return null;
        const all = allMeshInstances(this.root);
        const indicesOf = (list: readonly MeshInstance[]): number[] =>
            list.map(each => all.indexOf(each)).filter(index => index >= 0);
        const [fractured, hidden] = [this.parts, this.hidden].map(list => indicesOf(list.map(part => part.source)));
        return { fractured, hidden, unbroken: indicesOf(this.extras) };
    }

    /** What is shown and was never fractured, as one piece for each node. The caller releases the set and the model. */
    leaseExtras(extras = this.extras): (DebrisSource & BakedModel) | null {
        if (extras.length === 0) return null;
        const parts = readBakedParts(this.root, extras, this.transform.bake), model = this.cache.leaseModel(parts);
        const { maxHullVertices } = this.config;
        const create = (): FractureReply => model.value.problem ?? packUnbroken(parts, model.value, maxHullVertices);
        return { ...this.lease(`${model.key} unbroken ${maxHullVertices}`, parts, create), parts, model };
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
        const { geometry, problem } = model.value;
        const options = {
            pieces: pieceCountOf(config),
            seed: config.seed,
            pattern: config.pattern,
            maxHullVertices: config.maxHullVertices,
            minFragmentSize: config.minFragmentSize * unitsPerMetre(this.transform),
            thickness: model.value.wallThickness(config, this.transform)
        };
        const isStructure = wantsStructure(config);
        const key = `${model.key} computed ${isStructure} ${Object.values(options)}`;
        return this.lease(key, this.parts, () =>
            problem ?? { models: [geometry], isPrefractured: false, isStructure, options });
    }

    /** Each entity under `root` that draws something is one piece. */
    private leasePrefractured(root: Entity): DebrisSource | null {
        const { app, config: { maxHullVertices } } = this, isStructure = wantsStructure(this.config);
        const entities = subtreeOf(root);
        this.prefracturedEntities = entities;
        if (!haveLoaded(app, componentsOf(entities))) return null;
        const parts = readBakedParts(root, breakableMeshInstances(entities), this.transform.bake);
        return this.lease(`${keyOfParts(parts)} prefractured ${isStructure} ${maxHullVertices}`, parts, () => {
            const problem = checkTriangleCount(countPartTriangles(parts));
            if (problem) return problem;
            const geometry = new Map(parts.map(part => [part.source, readPart(part)]));
            const models = entities
                .map(entity => meshInstancesOf(componentsOf([entity])).flatMap(each => geometry.get(each) ?? []))
                .filter(model => model.length > 0);
            return { models, isPrefractured: true, isStructure, options: { maxHullVertices } };
        });
    }

    private leaseScatter(): DebrisSource {
        const { config, model } = this;
        const meshes = this.loadedDebrisMeshes();
        const meshIds = meshes.map(list => list.map(({ id }) => id).join('+'));
        const key = `${model.key} scatter ${config.maxDebrisPieces} ${meshIds} ${config.maxHullVertices}`;
        // The game's debris meshes are all drawn as the model's first part is.
        const parts = meshes.length > 0 ? this.parts.slice(0, 1) : this.parts;
        return this.lease(key, parts, () => packScatter(model.value, meshes, config), config.debrisMaterial);
    }

    /** One list of meshes for each of the config's `debrisMeshes` that has loaded. */
    private loadedDebrisMeshes(): Mesh[][] {
        return this.config.debrisMeshes.flatMap((source) => {
            const meshes = source instanceof Asset ? loadMeshes(this.app, source) : source && [source];
            return meshes?.length ? [meshes] : [];
        });
    }

    /** @param override - A material in place of the parts' own. */
    private lease(
        key: string, parts: readonly ModelPart[], create: PieceFactory, override?: Asset | Material | null
    ): DebrisSource {
        const style = (): PieceStyle => Object.assign(drawSettingsOf(this.firstComponent), {
            looks: this.looksOf(parts, resourceOf<Material>(override)),
            innerMaterial: resourceOf<Material>(this.config.innerMaterial),
            mirrored: this.transform.scale.x < 0
        });
        return { set: this.cache.leasePieces(key, style, this.transform.scale, create), style };
    }

    private looksOf(parts: readonly ModelPart[], override: Material | null): PartLook[] {
        const material = override ?? defaultMaterial(this.app);
        if (override || parts.length === 0) return [{ material, parameters: new ParameterSet() }];
        return parts.map(({ source }, i) => ({
            material: source.material ?? material,
            parameters: ParameterSet.copyOf(source),
            source,
            shadows: shadowsOf(source),
            isHidden: parts.length > 1 && this.hidden.includes(parts[i])
        }));
    }
}

/** The model's units in a metre, rounded up to a power of 2^(1/4) so that copies of similar size share a fracture. */
function unitsPerMetre({ scale }: BakedTransform): number {
    const exponent = Math.log2(1 / largestFactor(scale));
    return 2 ** (Math.ceil(exponent * 4 - 1e-3) / 4);
}

function packUnbroken(parts: readonly ModelPart[], { geometry }: IntactModel, maxHullVertices: number): FractureReply {
    const fragments = [...new Set(parts.map(({ source }) => source.node))].map((node) => {
        const own = [...geometry.entries()].filter(([i]) => parts[i].source.node === node);
        return unbrokenFragment(new Map(own), maxHullVertices);
    });
    return runToEnd(packSteps(fragments));
}

/** The pieces of a scatter: the game's debris meshes if there are any, and otherwise generic chunks. */
function packScatter({ geometry, box }: IntactModel, meshes: Mesh[][], config: PropConfig): FractureReply {
    const count = config.maxDebrisPieces;
    if (meshes.length === 0) return runToEnd(packSteps(makeChunks(geometry, box, count)));
    const models = meshes.map(list => list.map(mesh => readPart(restPoseOf(mesh))));
    return runToEnd(packSteps(spreadMeshes(models, box, count, config.maxHullVertices)));
}
