// Makes a flock's levels of detail from its model and its attributes, and bakes its clips for each.
import type { AppBase, Material } from 'playcanvas';
import { AnimTrack, Asset } from 'playcanvas';
import { hasArrived, loadMeshes } from '../engine/assets';
import { readTriangles } from '../engine/meshes';
import type { Model } from '../engine/model';
import { modelOfPoses, retainModel } from '../engine/model';
import type { ModelPart } from '../engine/model-reader';
import { restPoseOf } from '../engine/model-reader';
import type { AttributeReader } from '../engine/scripts/attributes';
import { meshOfVertices } from '../engine/vertices';
import { BakedClips } from './animation/baked-clips';
import { Deformer } from './animation/deformer';
import { destroyFile, instantiateFileOf } from './animation/file-rig';
import type { UnitSpace } from './animation/pose-table';
import { meshInPose } from './animation/posed-mesh';
import { Rig, RigPose } from './animation/rig';
import type { FlockConfig, FlockLod } from './config';
import { drawnLodsOf, levelAssetsOf } from './config';
import { AgentModel } from './view/agent-model';

/** Whether the assets of the clips and the levels have all loaded or failed. It starts the load of each. */
export function haveLevelsArrived(app: AppBase, config: FlockConfig): boolean {
    return levelAssetsOf(config).map(each => !(each instanceof Asset) || hasArrived(app, each)).every(Boolean);
}

/** A level for the model, and one for each of `drawnLodsOf`. Throws if the model has no usable vertices. */
export function buildLevels(attributes: AttributeReader, config: FlockConfig, model: Model): AgentModel[] {
    const { app, entity } = attributes.script, { animation, renderAsset } = config;
    const meshes = (renderAsset && loadMeshes(app, renderAsset)) ?? [];
    const file = animation || meshes[0]?.skin ? instantiateFileOf(app, meshes) : null;
    const { rig, parts } = file ?? { rig: new Rig(entity, model.parts), parts: model.parts };
    try {
        return whileHeld(model, () => new LevelBuilder(attributes, config, rig).build({ ...model, parts }));
    } finally {
        if (file) destroyFile(file.rig.root);
    }
}

/** Checks a model's vertices and uses it. Then it frees those of its baked meshes that nothing has taken. */
function whileHeld<T>(model: Model, use: () => T): T {
    const release = retainModel(model);
    try {
        readTriangles(model.meshes);
        return use();
    } finally {
        release();
    }
}

class LevelBuilder {
    constructor(
        private readonly attributes: AttributeReader, private readonly config: FlockConfig, private readonly rig: Rig
    ) {}

    build(model: Model): AgentModel[] {
        const { animation, frightAnimation } = this.config;
        let clips: RigPose[] = [];
        const levels = [this.tryTo('The flock flies stiff.', () => {
            const bound = animation ? [this.bind('animation', animation, model)] : [];
            if (animation && frightAnimation) bound.push(this.bind('frightAnimation', frightAnimation, model));
            const level = this.animate(model, bound);
            clips = bound;
            return level;
        }) ?? this.stiffen(model)];
        for (const lod of drawnLodsOf(this.config)) {
            levels.push(this.buildLod(lod, model, clips, levels[0].space) ?? levels.at(-1)!);
        }
        return levels;
    }

    private buildLod(lod: FlockLod, main: Model, clips: RigPose[], mainSpace: UnitSpace): AgentModel | null {
        const name = `lods has '${lod.renderAsset!.name}'`;
        return this.tryTo('It is left out.', () => {
            const model = modelOfLod(this.attributes.script.app, lod, main);
            // A level on the same skeleton lines up with the main model, though it may lack antlers or a tail.
            const space = model.parts.some(part => this.rig.skins(part)) ? mainSpace : undefined;
            const animate = (): AgentModel => this.animate(model, clips, space);
            return whileHeld(model, () =>
                this.tryTo('It flies stiff.', animate, `${name}, for which `) ?? this.stiffen(model, space));
        }, `${name}: `);
    }

    private bind(attribute: string, source: Asset | AnimTrack, { parts }: Model): RigPose {
        const name = `${attribute} '${source.name}'`, track = source instanceof Asset ? source.resource : source;
        if (!(track instanceof AnimTrack)) throw new Error(`${name} ${track ? 'is not a GLB' : 'failed to load'}.`);
        const isFinite = track.outputs.every(({ data }) => data.every(Number.isFinite));
        if (!isFinite) throw new Error(`${name} has a key that is not a finite number.`);
        const clip = new RigPose(this.rig, track), [missing] = clip.missingNodes;
        // A game may have cut a few nodes off its model, and an unrelated skeleton may share a few names.
        const fits = clip.missingNodes.length <= track.curves.length / 2 && parts.some(part => clip.moves(part));
        if (fits) return clip;
        const reason = missing ? `it has no node '${missing}'` : 'nothing moves';
        throw new Error(`${name} does not fit the model: ${reason}.`);
    }

    /** A model that the clips do not move is stiff, as a far level may well be. */
    private animate(model: Model, clips: readonly RigPose[], space?: UnitSpace): AgentModel {
        if (!clips.some(clip => model.parts.some(part => clip.moves(part)))) return this.stiffen(model, space);
        const baked = new BakedClips(this.rig, model.parts, clips, space);
        // The tables have the vertices in the order of a baked mesh.
        const meshes = model.meshes.map((mesh, i) =>
            (model.baked.includes(mesh) ? mesh : meshOfVertices(baked.tables[i].rest, mesh)));
        return new AgentModel({ ...model, meshes, baked: meshes }, baked, space);
    }

    /** A skin is posed as its bones stand, since they place it, and its own node may be turned any way. */
    private stiffen(model: Model, space?: UnitSpace): AgentModel {
        const { rig } = this, meshes = [...model.meshes], baked = [...model.baked];
        model.parts.forEach((part, i) => {
            if (!rig.skins(part)) return;
            const deformer = new Deformer(rig, part), unposed = meshOfVertices(deformer.rest, part.mesh);
            meshes[i] = meshInPose(unposed, deformer.deform(rig.rest));
            unposed.destroy();
            baked.push(meshes[i]);
        });
        return new AgentModel({ ...model, meshes, baked }, null, space);
    }

    private tryTo<T>(consequence: string, action: () => T, subject = ''): T | null {
        try {
            return action();
        } catch (error) {
            this.attributes.report(`${subject}${(error as Error).message} ${consequence}`);
            return null;
        }
    }
}

/** Each of its sub-meshes takes the place and the looks of the main model's in turn, or of the last. */
function modelOfLod(app: AppBase, { renderAsset, material }: FlockLod, main: Model): Model {
    const meshes = loadMeshes(app, renderAsset!);
    const own = (material instanceof Asset ? material.resource : material) as Material | null | undefined;
    if (!meshes?.length) throw new Error('It failed to load.');
    if (material && !own) throw new Error(`Its material '${material.name}' failed to load.`);
    const inTurn = <T>(list: readonly T[]): T[] => meshes.flatMap((_, i) => list[i] ?? list.at(-1) ?? []);
    const parts = inTurn(main.parts).map((part, i): ModelPart => {
        const { mesh, weights } = restPoseOf(meshes[i]);
        return { ...part, mesh, weights };
    });
    return {
        ...modelOfPoses(app, parts.length > 0 ? parts : meshes.map(restPoseOf), own ? [own] : inTurn(main.materials)),
        parts,
        layers: main.layers,
        shadows: inTurn(main.shadows),
        parameters: inTurn(main.parameters)
    };
}
