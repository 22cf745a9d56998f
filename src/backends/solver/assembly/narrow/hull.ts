import { HullHeader } from '../../layout';
import { HUGE, allX, allY, allZ, choose, greater, greatestOf, laneEqualTo, splat } from '../math/simd';
import { dot } from '../math/vector';
import { wideAt } from '../math/wide';
import { addressOf, allocate, free } from '../store/memory';

const laneIndices = memory.data(16, 16);

/** A convex polyhedron, as TypeScript writes it: see `HullHeader`. Any number of bodies share one. */
@unmanaged
export class Hull {
    groupCount: i32;
    poleGroupCount: i32;
    groups: usize;
    poleGroups: usize;
    vertices: usize;
    normals: usize;
    faceStarts: usize;
    faceVertices: usize;
    vertexStarts: usize;
    vertexFaces: usize;
    bytes: i32;

    /** Takes a hull out of a command, and turns its offsets into addresses. */
    static copyOf(from: usize): Hull {
        const bytes = changetype<Hull>(from).bytes, hull = allocate(bytes);
        memory.copy(hull, from, bytes);
        for (let word: usize = HullHeader.Groups; word <= <usize>HullHeader.VertexFaces; word++) {
            store<usize>(hull + word * 4, hull + load<usize>(hull + word * 4));
        }
        return changetype<Hull>(hull);
    }

    destroy(): void {
        free(addressOf(this), this.bytes);
    }

    vertexAt(index: i32): v128 {
        return v128.load(this.vertices + <usize>index * 16);
    }

    normalAt(face: i32): v128 {
        return v128.load(this.normals + <usize>face * 16);
    }

    /** The index of the vertex that is farthest along a direction. */
    farthestVertex(direction: v128): i32 {
        return farthestOf(this.groups, this.groupCount, direction);
    }

    /** The face through which a ray from the centre leaves. */
    piercedFace(direction: v128): i32 {
        return farthestOf(this.poleGroups, this.poleGroupCount, direction);
    }

    /** Of the faces around the farthest vertex, the one that looks most along the direction. */
    supportingFace(direction: v128): i32 {
        const vertex = this.farthestVertex(direction);
        let best = 0, bestAlignment = -HUGE;
        for (let i = indexAt(this.vertexStarts, vertex); i < indexAt(this.vertexStarts, vertex + 1); i++) {
            const face = indexAt(this.vertexFaces, i), alignment = dot(this.normalAt(face), direction);
            if (alignment <= bestAlignment) continue;
            best = face;
            bestAlignment = alignment;
        }
        return best;
    }
}

/** @inline */
function farthestOf(groups: usize, count: i32, direction: v128): i32 {
    const x = allX(direction), y = allY(direction), z = allZ(direction);
    let best = splat(-HUGE), bestGroup = i32x4.splat(0);
    for (let group = 0; group < count; group++) {
        const heights = wideAt(groups, group).dotWith(x, y, z);
        bestGroup = choose(f32x4.gt(heights, best), i32x4.splat(group), bestGroup);
        best = greater(best, heights);
    }
    const lane = laneEqualTo(best, greatestOf(best));
    v128.store(laneIndices, bestGroup);
    return load<i32>(laneIndices + <usize>lane * 4) * 4 + lane;
}

export function indexAt(list: usize, index: i32): i32 {
    return <i32>load<u16>(list + <usize>index * 2);
}
