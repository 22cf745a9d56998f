// A skinned model is fractured once, in its bind pose. At a break, each piece goes where its bones have taken it.
import { Mat4, Quat, SEMANTIC_BLENDINDICES, SEMANTIC_BLENDWEIGHT, Vec3 } from 'playcanvas';
import type { Vector } from '../../core/vector';
import { addScaled, copy, distance, load, vector } from '../../core/vector';
import { readStream, readTopology } from '../../engine/meshes';
import type { ModelPart } from '../../engine/model-reader';
import type { Shape } from '../../geometry/shape';
import { BakedTransform } from './baked-transform';
import type { BakedModel } from './breakable-assets';
import type { PieceShapes } from './piece-shapes';

/** Gives a piece its own transform from baked space to the world. */
export type PiecePoser = (piece: number) => BakedTransform;

/** A bone, as an index into the bones of all the parts, and how much it moves something. */
type Influence = [bone: number, weight: number];

interface SkinVertex extends Vector {
    readonly influences: Influence[];
}

/** How many of a part's vertices are searched for the nearest, at most. */
const MAX_VERTICES = 1000;
/** A game may hide a limb by scaling its bone to nothing, but a piece needs a size. */
const MIN_GROWTH = 0.01;
const FIT_STEPS = 8;

/** All the copies of a model share these, which are found at its first break. */
const verticesOfModel = new WeakMap<object, SkinVertex[]>();
const anchorsOfPiece = new WeakMap<Shape, SkinVertex[]>();

const point = new Vec3();

/** Each piece stays rigid, and follows the skin around it. Null for a model that has no skin. */
export function poseSkin(assets: BakedModel, pieces: PieceShapes, whole: BakedTransform): PiecePoser | null {
    const { parts, model: { value: model } } = assets;
    if (model.problem || !parts.some(({ source }) => source.skinInstance)) return null;
    const bones = parts.flatMap(boneMatricesOf);
    if (!verticesOfModel.has(model)) verticesOfModel.set(model, readSkinVertices(assets));
    return (piece) => {
        const shape = pieces.shapes[piece], centroid = addScaled(vector(), pieces.center, pieces.offsets[piece], 1);
        const anchors = anchorsOfPiece.get(shape) ?? findAnchors(verticesOfModel.get(model)!, shape, centroid);
        anchorsOfPiece.set(shape, anchors);
        return fitPose(anchors, bones, whole);
    };
}

/** From baked space to the world, for each bone of a part. A part with no skin has its node as its one bone. */
function boneMatricesOf({ source: { skinInstance, node }, transforms }: ModelPart): Mat4[] {
    const toMesh = transforms[0].clone().invert();
    const matrices = skinInstance?.bones.map((bone, i) =>
        bone.getWorldTransform().clone().mul(skinInstance.skin.inverseBindPose[i]));
    return (matrices ?? [node.getWorldTransform().clone()]).map(matrix => matrix.mul(toMesh));
}

function readSkinVertices({ parts, model }: BakedModel): SkinVertex[] {
    const vertices: SkinVertex[] = [];
    let firstBone = 0;
    parts.forEach(({ mesh, source: { skinInstance } }, part) => {
        const [indices, weights] = [SEMANTIC_BLENDINDICES, SEMANTIC_BLENDWEIGHT].map((semantic) => {
            const element = mesh.vertexBuffer.format.elements.find(({ name }) => name === semantic);
            return skinInstance && element && readStream(mesh, element);
        });
        const { used } = readTopology(mesh);
        for (let i = 0; i < used.length; i += Math.ceil(used.length / MAX_VERTICES)) {
            const at = used[i] * 4;
            const influences: Influence[] = indices && weights
                ? [at, at + 1, at + 2, at + 3].filter(k => weights[k]).map(k => [firstBone + indices[k], weights[k]])
                : [[firstBone, 1]];
            vertices.push({ ...load(vector(), model.value.geometry[part].positions, i * 3), influences });
        }
        firstBone += skinInstance?.bones.length ?? 1;
    });
    return vertices;
}

/** For each corner of a piece's hull, the nearest vertex. */
function findAnchors(vertices: SkinVertex[], { points }: Shape, centroid: Vector): SkinVertex[] {
    return Array.from({ length: points.length / 3 }, (_, i) => {
        const corner = addScaled(vector(), centroid, load(vector(), points, i * 3), 1);
        return vertices.reduce((a, b) => (distance(b, corner) < distance(a, corner) ? b : a));
    });
}

/** The transform that takes some vertices nearest to where the bones have them, and keeps their proportions. */
function fitPose(anchors: SkinVertex[], bones: Mat4[], whole: BakedTransform): BakedTransform {
    const transform = new BakedTransform(), { position, rotation, scale } = transform, blend = new Mat4();
    let growth = 0;
    blend.data.fill(0);
    const posed = anchors.map(anchor => anchor.influences.reduce((sum, [index, weight]) => {
        const bone = bones[index], { x, y, z } = bone.getScale(point);
        growth += weight / anchors.length * Math.cbrt(x * y * z / whole.volumeFactor);
        for (let i = 0; i < 16; i++) blend.data[i] += bone.data[i] * weight;
        return addScaled(sum, sum, bone.transformPoint(copy(point, anchor), point), weight);
    }, new Vec3()));
    // The bones' mean rotation is the first guess, and stands where the vertices are too few to say.
    transform.setFromMatrix(blend);
    scale.copy(whole.scale).mulScalar(Math.max(growth, MIN_GROWTH));
    const rest = anchors.map(anchor => copy(new Vec3(), anchor).mul(scale));
    const restCenter = recenter(rest), posedCenter = recenter(posed);
    for (let i = 0; i < FIT_STEPS; i++) turnToward(rotation, rest, posed);
    position.sub2(posedCenter, rotation.transformVector(restCenter));
    return transform;
}

/** Subtracts the mean from each point, and returns it. */
function recenter(points: Vec3[]): Vec3 {
    const mean = points.reduce((sum, each) => addScaled(sum, sum, each, 1 / points.length), new Vec3());
    for (const each of points) each.sub(mean);
    return mean;
}

/** Turns a rotation as springs between the turned points and their targets would. */
function turnToward(rotation: Quat, points: Vec3[], targets: Vec3[]): void {
    const torque = new Vec3();
    let inertia = 1e-12;
    points.forEach((each, i) => {
        torque.add(point.cross(rotation.transformVector(each, point), targets[i]));
        inertia += each.length() * targets[i].length();
    });
    const { x, y, z } = torque.divScalar(2 * inertia);
    rotation.mul2(new Quat(x, y, z, 1), rotation).normalize();
}
