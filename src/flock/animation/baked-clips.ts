import type { Mesh, Texture } from 'playcanvas';
import { Vec3 } from 'playcanvas';
import { Bounds } from '../../core/bounds';
import type { Model } from '../../engine/model';
import { retainModel } from '../../engine/model';
import type { ModelPart } from '../../engine/model-reader';
import { Deformer } from './deformer';
import type { Moment, UnitSpace } from './pose-table';
import { PoseTable, TABLE_WIDTH, frameCountOf, sampleCountOf } from './pose-table';
import { PosedVertex } from './posed-mesh';
import type { Rig, RigPose } from './rig';

/** Vertices times samples, for one model. That is 32 MB, and well within the least height of a texture. */
const MAX_TEXELS = TABLE_WIDTH * 1024;
/** Fallen agents that have one pose share a mesh and a draw, so their fright is rounded to this many steps. */
const FRIGHT_STEPS = 2;
/** A hull costs several times what a posed mesh does, so poses share the hulls of this many phases. */
const HULL_PHASES = 4;

/** What a fallen agent is drawn as. */
export interface FallenModel extends Model {
    /** For an animated one, the meshes in a pose that is near enough to collide as. */
    readonly hullMeshes?: readonly Mesh[];
}

/** The space in which some bounds are centred, and their longest side is 1. */
export function unitSpaceOf(bounds: Bounds): UnitSpace {
    const { x, y, z } = bounds.getHalfExtents(new Vec3());
    return { center: bounds.getCenter(new Vec3()), length: Math.max(x, y, z, 1e-6) * 2 };
}

/** A model's clips, ready for the vertex shader. The second, if there is one, is for fright. */
export class BakedClips {
    /** Around the model as its entities stand, which for a skin need not be its bind pose. */
    readonly bounds = new Bounds();
    /** For each sub-mesh. */
    readonly tables: readonly PoseTable[];
    /** For each clip, in seconds. */
    readonly durations: readonly number[];
    /** How far from the centre a vertex ever gets, in unit space. */
    readonly reach: number;
    private readonly frameCounts: readonly number[];
    private readonly frozen = new Map<string, { model: Model; release: () => void }>();

    /**
     * Throws, having made nothing, if the clips are too large.
     * @param space - By default, that of `bounds`.
     */
    constructor(rig: Rig, parts: readonly ModelPart[], clips: readonly RigPose[], space?: UnitSpace) {
        const deformers = parts.map(part => new Deformer(rig, part));
        const vertices = deformers.reduce((sum, { rest }) => sum + rest.count, 0), samples = sampleCountOf(clips);
        if (vertices * samples > MAX_TEXELS) {
            const size = `${vertices} vertices × ${samples} frames`;
            throw new RangeError(`animation is too large: ${size} is over ${MAX_TEXELS}.`);
        }
        for (const pose of deformers.map(deformer => deformer.deform(rig.rest))) {
            for (let at = 0; at < pose.length; at += PosedVertex.Words) {
                this.bounds.add(pose[at], pose[at + 1], pose[at + 2], 0);
            }
        }
        this.tables = deformers.map(deformer => new PoseTable(deformer, clips, space ?? unitSpaceOf(this.bounds)));
        this.reach = Math.max(...this.tables.map(({ reach }) => reach));
        this.frameCounts = clips.map(frameCountOf);
        this.durations = clips.map(({ clip }) => clip!.duration);
    }

    /** For a sub-mesh. ../view/pose-chunks.ts explains them. */
    uniformsOf(index: number): { poses: Texture; clips: Float32Array } {
        const { texture, rest, space } = this.tables[index], [calmFrames, frightFrames = 0] = this.frameCounts;
        return { poses: texture, clips: Float32Array.of(rest.count, calmFrames, frightFrames, 1 / space.length) };
    }

    /** The model, stiff in the sample that is nearest to an agent's pose. */
    freeze(model: Model, phase: number, fright: number): FallenModel {
        const hullPhase = Math.round(phase * HULL_PHASES) % HULL_PHASES / HULL_PHASES;
        const hullMeshes = this.modelIn(model, hullPhase, Math.round(fright)).meshes;
        const { center, length } = this.tables[0].space;
        return { ...this.modelIn(model, phase, fright), hullMeshes, sphere: { center, radius: this.reach * length } };
    }

    destroy(): void {
        for (const { texture } of this.tables) texture.destroy();
        for (const { release } of this.frozen.values()) release();
    }

    private modelIn(model: Model, phase: number, fright: number): Model {
        const [calmFrames, frightFrames] = this.frameCounts;
        const weight = frightFrames ? Math.round(fright * FRIGHT_STEPS) / FRIGHT_STEPS : 0;
        const calm = weight < 1 ? Math.round(phase * calmFrames) : 0;
        const frightened = weight > 0 ? calmFrames + 1 + Math.round(phase * frightFrames) : 0;
        const moment: Moment = [calm, frightened, weight], key = moment.join();
        if (!this.frozen.has(key)) {
            const meshes = this.tables.map((table, i) => table.freeze(model.meshes[i], moment));
            const stiff = { ...model, meshes, baked: meshes };
            this.frozen.set(key, { model: stiff, release: retainModel(stiff) });
        }
        return this.frozen.get(key)!.model;
    }
}
