// Morphs and skins a mesh on the CPU, as the engine's vertex shader does for an entity.
import type { GraphNode } from 'playcanvas';
import {
    Mat4, Quat, SEMANTIC_BLENDINDICES, SEMANTIC_BLENDWEIGHT, SEMANTIC_NORMAL, SEMANTIC_POSITION, SEMANTIC_TANGENT, Vec3
} from 'playcanvas';
import { loadQuaternion, saveQuaternion } from '../../core/quaternion';
import { load, normalize, save } from '../../core/vector';
import { readStream, readTopology } from '../../engine/meshes';
import type { ModelPart } from '../../engine/model-reader';
import type { Vertices } from '../../engine/vertices';
import { readVertices } from '../../engine/vertices';
import { PosedVertex } from './posed-mesh';
import type { Rig, RigPose } from './rig';

/** The bones that a vertex may have. */
const INFLUENCES = 4;

const point = new Vec3(), normal = new Vec3(), tangent = new Vec3(), bitangent = new Vec3();
const skinMatrix = new Mat4(), basis = new Mat4();
const turn = new Quat(), unturn = new Quat();

/** Deforms the vertices that `bakeMesh` gives a part. */
export class Deformer {
    readonly rest: Vertices;
    private readonly bones: GraphNode[];
    /** From the baked mesh's space to each bone's. */
    private readonly inverseBinds: Mat4[];
    private readonly boneIndices: Float32Array;
    private readonly boneWeights: Float32Array;
    /** The vertices with one morph target's weight raised by 1, for those targets that a clip has changed. */
    private readonly targets: Vertices[] = [];
    /** For each vertex at rest, the inverse of its `orientationOf`. */
    private readonly unturns: Float32Array;

    constructor(rig: Rig, readonly part: ModelPart) {
        const unbake = part.transforms[0].clone().invert();
        this.rest = readVertices(part);
        this.bones = rig.bonesOf(part);
        this.inverseBinds = part.mesh.skin?.inverseBindPose.map(each => each.clone().mul(unbake)) ?? [];
        if (!part.mesh.skin) this.inverseBinds.push(rig.rest.transformOf(this.bones[0]).clone().invert());
        this.boneIndices = this.readInfluences(SEMANTIC_BLENDINDICES, 0);
        this.boneWeights = this.readInfluences(SEMANTIC_BLENDWEIGHT, 1);
        this.unturns = new Float32Array(this.rest.count * 4);
        for (let i = 0; i < this.rest.count; i++) {
            this.loadAxes(this.rest.streams[SEMANTIC_NORMAL], i);
            saveQuaternion(this.unturns, i * 4, orientationOf(normal, tangent).conjugate());
        }
    }

    /** A `PosedVertex` for each vertex. */
    deform(pose: RigPose): Float32Array {
        const weights = pose.weightsOf(this.part), posed = new Float32Array(this.rest.count * PosedVertex.Words);
        const positions = this.morph(SEMANTIC_POSITION, weights)!, normals = this.morph(SEMANTIC_NORMAL, weights);
        const palette = this.bones.map((bone, i) => new Mat4().mul2(pose.transformOf(bone), this.inverseBinds[i]));
        for (let i = 0; i < this.rest.count; i++) {
            this.blendBones(palette, i);
            this.loadAxes(normals, i);
            orientationOf(skinMatrix.transformVector(normal, normal), skinMatrix.transformVector(tangent, tangent));
            turn.mul(loadQuaternion(unturn, this.unturns, i * 4));
            save(posed, i * PosedVertex.Words, skinMatrix.transformPoint(load(point, positions, i * 3), point));
            saveQuaternion(posed, i * PosedVertex.Words + PosedVertex.Turn, turn);
        }
        return posed;
    }

    /** @param unskinned - The first of each vertex's numbers, in a mesh that has no skin. */
    private readInfluences(semantic: string, unskinned: number): Float32Array {
        const { mesh } = this.part, { used } = readTopology(mesh);
        const element = mesh.skin && mesh.vertexBuffer.format.elements.find(({ name }) => name === semantic);
        const source = element && readStream(mesh, element);
        return new Float32Array(this.rest.count * INFLUENCES).map((_, at) => {
            const vertex = used[Math.floor(at / INFLUENCES) % used.length], k = at % INFLUENCES;
            if (source) return k < element.numComponents ? source[vertex * element.numComponents + k] : 0;
            return k === 0 ? unskinned : 0;
        });
    }

    private morph(semantic: string, weights: readonly number[]): Float32Array | undefined {
        const { part, targets } = this, rest = this.rest.streams[semantic], morphed = rest?.slice();
        weights.forEach((weight, target) => {
            const change = weight - (part.weights[target] ?? 0);
            if (!rest || !morphed || change === 0) return;
            const raised = weights.map((_, i) => (part.weights[i] ?? 0) + Number(i === target));
            const moved = (targets[target] ??= readVertices({ ...part, weights: raised })).streams[semantic]!;
            for (let i = 0; i < rest.length; i++) morphed[i] += (moved[i] - rest[i]) * change;
        });
        return morphed;
    }

    private blendBones(palette: readonly Mat4[], vertex: number): void {
        const sum = skinMatrix.data.fill(0);
        for (let at = vertex * INFLUENCES; at < (vertex + 1) * INFLUENCES; at++) {
            const weight = this.boneWeights[at];
            if (weight === 0) continue;
            const { data } = palette[this.boneIndices[at]];
            for (let k = 0; k < 15; k++) sum[k] += data[k] * weight;
        }
    }

    /** Sets `normal` and `tangent`. Where the mesh lacks one, any direction serves that is the same in every pose. */
    private loadAxes(normals: Float32Array | undefined, vertex: number): void {
        const { [SEMANTIC_NORMAL]: restNormals, [SEMANTIC_TANGENT]: tangents } = this.rest.streams;
        if (normals) load(normal, normals, vertex * 3);
        else normal.copy(Vec3.UP);
        if (tangents) load(tangent, tangents, vertex * 4);
        else tangent.copy(Math.abs(restNormals?.[vertex * 3] ?? 0) > 0.7 ? Vec3.UP : Vec3.RIGHT);
    }
}

/** The rotation that takes Z to a normal, and X as near to a tangent as that allows. It changes both. */
function orientationOf(z: Vec3, x: Vec3): Quat {
    normalize(z);
    normalize(bitangent.cross(z, x));
    save(basis.data, 0, x.cross(bitangent, z));
    save(basis.data, 4, bitangent);
    save(basis.data, 8, z);
    return turn.setFromMat4(basis).normalize();
}
