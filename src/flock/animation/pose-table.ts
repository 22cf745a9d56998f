// A mesh's vertices in every frame of its clips, as a texture. Skins, morphs and moving nodes all come to this, so the
// vertex shader has one way to play them, and reads two texels for a clip however many bones a vertex has.
//
// A texel is eight half floats: the position in the model's unit space, one to spare, and the rotation of the normal
// and tangent. A frame's vertices lie side by side. Each clip has one sample more than it has frames, for its end.
import type { Mesh } from 'playcanvas';
import { FILTER_NEAREST, FloatPacking, PIXELFORMAT_RGBA32U, Quat, Texture, Vec3 } from 'playcanvas';
import { blend, loadQuaternion } from '../../core/quaternion';
import { load } from '../../core/vector';
import { unpackHalf } from '../../engine/meshes';
import type { Vertices } from '../../engine/vertices';
import type { Deformer } from './deformer';
import { meshInPose } from './deformer';
import type { RigPose } from './rig';

/** The widest texture that every WebGL2 device takes. */
export const TABLE_WIDTH = 2048;

const FRAMES_PER_SECOND = 30;
/** A wing beat may take a tenth of a second, and still needs its shape. */
const MIN_FRAMES = 48;
const HALVES = 8;

/** The space in which a model is centred and 1 long. */
export interface UnitSpace {
    readonly center: Vec3;
    readonly length: number;
}

/** A moment in a model's clips: a sample of each, and the weight of the second. */
export type Moment = readonly [calm: number, frightened: number, fright: number];

const point = new Vec3(), otherPoint = new Vec3();
const turn = new Quat(), otherTurn = new Quat();
const unpacked = new Float32Array(HALVES);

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

    constructor(deformer: Deformer, clips: readonly RigPose[], readonly space: UnitSpace) {
        const height = Math.ceil(deformer.rest.count * sampleCountOf(clips) / TABLE_WIDTH);
        this.rest = deformer.rest;
        this.halves = new Uint16Array(TABLE_WIDTH * height * HALVES);
        let texel = 0;
        const write = (position: Vec3, rotation: Quat): void => this.write(texel++, position, rotation);
        for (const pose of clips) {
            const frames = frameCountOf(pose);
            for (let i = 0; i <= frames; i++) deformer.deform(pose.seek(pose.clip!.duration * i / frames), write);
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

    /** A new mesh that stays in one pose. It is in the model's space, as the mesh that was deformed is. */
    freeze(mesh: Mesh, [calm, frightened, fright]: Moment): Mesh {
        const { rest, space: { center, length } } = this;
        return meshInPose(rest, mesh, (visit) => {
            for (let i = 0; i < rest.count; i++) {
                this.read(calm * rest.count + i, point, turn);
                this.read(frightened * rest.count + i, otherPoint, otherTurn);
                blend(turn, otherTurn, fright);
                visit(point.lerp(point, otherPoint, fright).mulScalar(length).add(center), turn.normalize(), i);
            }
        });
    }

    private write(texel: number, position: Vec3, { x, y, z, w }: Quat): void {
        const { halves, space: { center, length } } = this, { float2Half } = FloatPacking, at = texel * HALVES;
        this.reach = Math.max(this.reach, position.sub(center).divScalar(length).length());
        halves[at] = float2Half(position.x);
        halves[at + 1] = float2Half(position.y);
        halves[at + 2] = float2Half(position.z);
        halves[at + 4] = float2Half(x);
        halves[at + 5] = float2Half(y);
        halves[at + 6] = float2Half(z);
        halves[at + 7] = float2Half(w);
    }

    private read(texel: number, position: Vec3, rotation: Quat): void {
        for (let k = 0; k < HALVES; k++) unpacked[k] = unpackHalf(this.halves[texel * HALVES + k]);
        load(position, unpacked, 0);
        loadQuaternion(rotation, unpacked, 4);
    }
}
