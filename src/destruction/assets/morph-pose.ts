// A fracture has the morph weights of the time when it began. At a break, each piece moves and stretches as the surface
// around it has done since.
import { SEMANTIC_POSITION, Vec3 } from 'playcanvas';
import { addScaled, load } from '../../core/vector';
import { addMorph } from '../../engine/mesh-instance-data';
import { readTopology } from '../../engine/meshes';
import type { ModelPart } from '../../engine/model-reader';
import { weightsOf } from '../../engine/model-reader';
import { BakedTransform } from './baked-transform';
import type { BreakableAssets } from './breakable-assets';
import type { PieceShapes } from './piece-shapes';
import type { PiecePoser } from './skin-pose';

/** A vertex in baked space, and how far the morph has moved it. */
interface MorphVertex {
    readonly rest: Vec3;
    readonly shift: Vec3;
}

/** How many of a part's vertices are followed, at most. */
const MAX_VERTICES = 200;
/** A morph may flatten a part, but a piece needs a size. */
const MIN_STRETCH = 0.05;

const offset = new Vec3();

/** Adds the morph to the pose that the pieces have without it. Null if no weight has changed. */
export function poseMorph({ parts, model }: BreakableAssets, pieces: PieceShapes, pose: PiecePoser): PiecePoser | null {
    const { geometry, problem } = model.value;
    if (problem || !parts.some(part => weightChanges(part).some(Boolean))) return null;
    const vertices = parts.flatMap((part, i) => readMorphVertices(part, geometry[i].positions));
    return (piece) => {
        const centroid = addScaled(new Vec3(), pieces.center, pieces.offsets[piece], 1);
        const { stretch, shift } = fitMorph(vertices, centroid, pieces.shapes[piece].outerRadius);
        const { position, rotation, scale } = pose(piece), morphed = new BakedTransform();
        morphed.position.add2(position, rotation.transformVector(shift.mul(scale)));
        morphed.rotation.copy(rotation);
        morphed.scale.mul2(scale, stretch);
        return morphed;
    };
}

function weightChanges({ source, weights }: ModelPart): number[] {
    return weightsOf(source).map((weight, i) => weight - (weights[i] ?? 0));
}

function readMorphVertices(part: ModelPart, positions: ArrayLike<number>): MorphVertex[] {
    const { mesh, transforms: [transform] } = part, { used } = readTopology(mesh);
    const shifts = new Float32Array(mesh.vertexBuffer.numVertices * 3), stride = Math.ceil(used.length / MAX_VERTICES);
    if (mesh.morph) addMorph(shifts, SEMANTIC_POSITION, mesh.morph, weightChanges(part));
    return used.filter((_, i) => i % stride === 0).map((vertex, i) => ({
        rest: load(new Vec3(), positions, i * stride * 3),
        shift: transform.transformVector(load(offset, shifts, vertex * 3))
    }));
}

/** The map `point × stretch + shift` that best follows the vertices near a sphere, by weighted least squares. */
function fitMorph(vertices: MorphVertex[], center: Vec3, radius: number): { stretch: Vec3; shift: Vec3 } {
    const weights = vertices.map(({ rest }) => (1 + (rest.distance(center) / radius) ** 2) ** -3);
    const total = weights.reduce((sum, weight) => sum + weight);
    const meanOf = (valueOf: (vertex: MorphVertex) => Vec3): Vec3 =>
        vertices.reduce((sum, vertex, i) => addScaled(sum, sum, valueOf(vertex), weights[i] / total), new Vec3());
    const middle = meanOf(({ rest }) => rest);
    // The small term leaves a piece unstretched along an axis on which the vertices do not differ.
    const variance = meanOf(({ rest }) => offset.sub2(rest, middle).mul(offset)).addScalar(radius ** 2 * 1e-6);
    const strain = meanOf(({ rest, shift }) => offset.sub2(rest, middle).mul(shift)).div(variance);
    strain.max(offset.set(1, 1, 1).mulScalar(MIN_STRETCH - 1));
    return { shift: meanOf(({ shift }) => shift).sub(middle.mul(strain)), stretch: strain.addScalar(1) };
}
