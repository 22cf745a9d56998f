// A mesh's vertices in every frame of its clips, as a texture. Skins, morphs and moving nodes all come to this, so the
// vertex shader has one way to play them, and reads two texels for a clip however many bones a vertex has.
//
// A texel is a `PosedVertex` in half floats, with its position in the model's unit space. A frame's vertices lie side
// by side. Each clip has one sample more than it has frames, for its end.
import type { Mesh, Vec3 } from 'playcanvas';
import { FILTER_NEAREST, FloatPacking, PIXELFORMAT_RGBA32U, Texture } from 'playcanvas';
import type { Vertices } from '../../engine/vertices';
import type { Deformer } from './deformer';
import { PosedVertex, meshInPose } from './posed-mesh';
import type { RigPose } from './rig';

/** The widest texture that every WebGL2 device takes. */
export const TABLE_WIDTH = 2048;

const FRAMES_PER_SECOND = 30;
/** A wing beat may take a tenth of a second, and still needs its shape. */
const MIN_FRAMES = 48;

/** The space in which a model is centred and 1 long. */
export interface UnitSpace {
    readonly center: Vec3;
    readonly length: number;
}

/** A moment in a model's clips: a sample of each, and the weight of the second. */
export type Moment = readonly [calm: number, frightened: number, fright: number];

export function frameCountOf({ clip }: RigPose): number {
    return Math.max(Math.ceil(clip!.duration * FRAMES_PER_SECOND), MIN_FRAMES);
}

export function sampleCountOf(clips: readonly RigPose[]): number {
    return clips.reduce((sum, clip) => sum + frameCountOf(clip) + 1, 0);
}

export class PoseTable {
    readonly texture: Texture;
    readonly rest: Vertices;
    /** How far from the centre a vertex ever gets, in unit space. */
    reach = 0;
    private readonly halves: Uint16Array;
    /** Room to unpack two samples in. */
    private readonly poses: Float32Array[];

    constructor(deformer: Deformer, clips: readonly RigPose[], readonly space: UnitSpace) {
        const height = Math.ceil(deformer.rest.count * sampleCountOf(clips) / TABLE_WIDTH);
        this.rest = deformer.rest;
        this.halves = new Uint16Array(TABLE_WIDTH * height * PosedVertex.Words);
        this.poses = [0, 1].map(() => new Float32Array(this.rest.count * PosedVertex.Words));
        let sample = 0;
        for (const pose of clips) {
            const frames = frameCountOf(pose), { duration } = pose.clip!;
            for (let i = 0; i <= frames; i++) this.write(sample++, deformer.deform(pose.seek(duration * i / frames)));
        }
        this.texture = new Texture(deformer.part.mesh.device, {
            name: 'flock poses',
            width: TABLE_WIDTH,
            height,
            format: PIXELFORMAT_RGBA32U,
            mipmaps: false,
            minFilter: FILTER_NEAREST,
            magFilter: FILTER_NEAREST,
            levels: [new Uint32Array(this.halves.buffer)]
        });
    }

    /** A copy of the mesh that is drawn with the table, in the same space, which stays in one pose. */
    freeze(mesh: Mesh, [calm, frightened, fright]: Moment): Mesh {
        const [pose, other] = this.poses;
        this.read(fright < 1 ? calm : frightened, pose);
        if (fright > 0 && fright < 1) blend(pose, this.read(frightened, other), fright);
        return meshInPose(mesh, pose);
    }

    private write(sample: number, pose: Float32Array): void {
        const { halves, space: { center, length } } = this, { float2Half } = FloatPacking;
        for (let at = 0; at < pose.length; at += PosedVertex.Words) {
            const x = pose[at] = (pose[at] - center.x) / length, y = pose[at + 1] = (pose[at + 1] - center.y) / length;
            const z = pose[at + 2] = (pose[at + 2] - center.z) / length;
            this.reach = Math.max(this.reach, Math.sqrt(x * x + y * y + z * z));
        }
        for (let at = 0; at < pose.length; at++) halves[sample * pose.length + at] = float2Half(pose[at]);
    }

    private read(sample: number, pose: Float32Array): Float32Array {
        const { halves, space: { center: { x, y, z }, length } } = this, first = sample * pose.length;
        unpackHalves(halves.subarray(first, first + pose.length), new Int32Array(pose.buffer));
        for (let at = 0; at < pose.length; at += PosedVertex.Words) {
            pose[at] = pose[at] * length + x;
            pose[at + 1] = pose[at + 1] * length + y;
            pose[at + 2] = pose[at + 2] * length + z;
        }
        return pose;
    }
}

/** Writes the bits of floats. Halves too small to be normal come out within 0.00004, which spares a branch. */
function unpackHalves(halves: Uint16Array, bits: Int32Array): void {
    for (let i = 0; i < bits.length; i++) bits[i] = halves[i] >> 15 << 31 | ((halves[i] & 0x7fff) << 13) + (112 << 23);
}

/** Moves a pose toward another, as the shader does. A rotation and its negative are the same. */
function blend(pose: Float32Array, other: Float32Array, share: number): void {
    for (let first = 0; first < pose.length; first += PosedVertex.Words) {
        const turn = first + PosedVertex.Turn, end = first + PosedVertex.Words;
        let dot = 0;
        for (let at = turn; at < end; at++) dot += pose[at] * other[at];
        for (let at = first; at < turn; at++) pose[at] += (other[at] - pose[at]) * share;
        for (let at = turn; at < end; at++) pose[at] += ((dot < 0 ? -other[at] : other[at]) - pose[at]) * share;
    }
}
