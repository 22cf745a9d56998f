// A structure's local space is its baked space with the scale applied: in metres, but neither turned nor moved. Each
// part has a pose that takes it from there to the world.
import { Bounds } from '../../core/bounds';
import { IDENTITY, rotate } from '../../core/quaternion';
import type { Vector } from '../../core/vector';
import { addScaled, multiply, subtract, vector } from '../../core/vector';
import { ShapeKind, primitiveShape } from '../../geometry/shape';
import { Solid } from '../../geometry/solid';
import type { Block, Cluster } from '../assets/cluster-tree';
import type { RigidPart, Structure } from './structure';

const point = vector();

export function toLocal(out: Vector, { position, rotation }: RigidPart, inWorld: Vector): Vector {
    return rotate(out, rotation, subtract(out, inWorld, position), -1);
}

export function toWorld<T extends Vector>(out: T, { position, rotation }: RigidPart, local: Vector): T {
    return addScaled(out, position, rotate(out, rotation, local), 1);
}

export function localSolid({ transform: { scale } }: Structure, { shape, center }: Block, out = new Solid()): Solid {
    return out.setShape(shape!, scale).setPose(multiply(point, center, scale), IDENTITY);
}

export function worldSolid(structure: Structure, part: RigidPart, block: Block, out = new Solid()): Solid {
    return localSolid(structure, block, out).setPose(toWorld(point, part, out.position), part.rotation);
}

/** A box in baked space, as a solid where the structure stands. */
export function worldBox({ standing, transform: { scale } }: Structure, center: Vector, half: Vector): Solid {
    const position = toWorld(vector(), standing, multiply(point, center, scale));
    return new Solid().setShape(primitiveShape(ShapeKind.Box, half), scale).setPose(position, standing.rotation);
}

/** Boxes that fill a structure's place, as it was before it had any hole. */
export function boxesAsBuilt(structure: Structure): Solid[] {
    const boxesOf = ({ shape, bounds, halves }: Cluster): Solid[] => (shape
        ? [worldBox(structure, bounds.getCenter(vector()), bounds.getHalfExtents(vector()))]
        : halves.flatMap(boxesOf));
    return structure.tree.roots.flatMap(boxesOf);
}

/** The box around some clusters, in local space. */
export function localBounds({ transform }: Structure, clusters: Iterable<Cluster>, out = new Bounds()): Bounds {
    const { scale } = transform;
    out.clear();
    for (const { bounds: { min, max } } of clusters) {
        out.addSphere(multiply(point, min, scale)).addSphere(multiply(point, max, scale));
    }
    return out;
}

/** The centre of mass of some clusters, in local space. */
export function localCenter({ transform }: Structure, clusters: Iterable<Cluster>): Vector {
    const center = vector();
    let volume = 0;
    for (const cluster of clusters) {
        volume += cluster.volume;
        addScaled(center, center, subtract(point, cluster.center, center), cluster.volume / volume);
    }
    return multiply(center, center, transform.scale);
}
