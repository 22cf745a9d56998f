import { reject } from '../../core/validate';
import { vector } from '../../core/vector';
import { convexHull, measureHull } from '../../geometry/convex-hull';
import type { GeometryPart } from '../../geometry/geometry-part';
import { fractureSteps } from './fracture';
import { MAX_PIECES, checkFractureLimits } from './options';
import type { Steps } from './steps';
import { runToEnd, shouldYield } from './steps';
import type { FractureOptions, FractureResult, Fragment, FragmentPart } from './types';
import type { Vec } from './vec';
import { minus, normalOf, plus, pointAt, unit } from './vec';

/**
 * Makes fragments of a model that is broken already. Each piece keeps its triangles, and `source` numbers the parts of
 * all the pieces in turn. A piece's volume and hull come from a repaired copy, so the piece may be open or flat.
 */
export function* prefracturedSteps(
    pieces: readonly (readonly GeometryPart[])[], { maxHullVertices }: Pick<FractureOptions, 'maxHullVertices'> = {}
): Steps<FractureResult> {
    if (pieces.length < 1 || pieces.length > MAX_PIECES) {
        reject('The number of pieces', pieces.length, `from 1 to ${MAX_PIECES}`);
    }
    checkFractureLimits(pieces.flat(), { maxHullVertices });

    const fragments: Fragment[] = [];
    let source = 0;
    for (const parts of pieces) {
        const unbroken = yield* fractureSteps(parts, { pieces: 1, maxHullVertices });
        const [fragment] = unbroken.fragments;
        fragment.parts = [];
        for (const part of parts) fragment.parts.push(yield* copyPart(part, source++, fragment.centroid));
        fragments.push(fragment);
    }
    return { fragments };
}

/** A fragment of some parts as they are, in their hull. Nothing is repaired, so it is quick enough for a break. */
export function unbrokenFragment(parts: ReadonlyMap<number, GeometryPart>, maxHullVertices: number): Fragment {
    const hull = convexHull([...parts.values()].flatMap(({ positions }) => Array.from(positions)), maxHullVertices);
    const center = vector(), volume = measureHull(hull, center), centroid: Vec = [center.x, center.y, center.z];
    const points = hull.points.flatMap(({ x, y, z }) => minus([x, y, z], centroid));
    return {
        centroid,
        volume,
        parts: [...parts].map(([source, part]) => runToEnd(copyPart(part, source, centroid))),
        hull: { points: new Float32Array(points), triangles: new Uint32Array(hull.triangles) }
    };
}

function* copyPart(part: GeometryPart, source: number, centroid: Vec): Steps<FragmentPart> {
    const count = part.positions.length / 3;
    const positions = new Float32Array(count * 3);
    for (let i = 0; i < positions.length; i++) {
        positions[i] = part.positions[i] - centroid[i % 3];
        if (shouldYield(1)) yield;
    }
    const IndexArray = count < 0xffff ? Uint16Array : Uint32Array;
    const indices = new IndexArray(part.indices?.length ?? count);
    for (let i = 0; i < indices.length; i++) {
        indices[i] = part.indices?.[i] ?? i;
        if (shouldYield(1)) yield;
    }
    return {
        source,
        positions,
        normals: part.normals ? new Float32Array(part.normals) : yield* deriveNormals(positions, indices),
        tangents: part.tangents ? new Float32Array(part.tangents) : undefined,
        uvs: part.uvs ? new Float32Array(part.uvs) : new Float32Array(count * 2),
        uvs1: part.uvs1 ? new Float32Array(part.uvs1) : undefined,
        colors: part.colors ? new Float32Array(part.colors) : undefined,
        indices
    };
}

/** For each vertex, the mean of the normals of its faces. */
function* deriveNormals(positions: Float32Array, indices: ArrayLike<number>): Steps<Float32Array> {
    const normals = new Float32Array(positions.length);
    for (let t = 0; t < indices.length / 3; t++) {
        const corners = pointAt(indices, t);
        const normal = unit(normalOf(corners.map(v => pointAt(positions, v))));
        for (const v of corners) normals.set(plus(pointAt(normals, v), normal), v * 3);
        if (shouldYield(60)) yield;
    }
    for (let v = 0; v < normals.length / 3; v++) {
        normals.set(unit(pointAt(normals, v)), v * 3);
        if (shouldYield(15)) yield;
    }
    return normals;
}
