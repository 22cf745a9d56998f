import type { Vector } from '../../core/vector';
import { length, load, multiply, vector } from '../../core/vector';
import { meshBytes } from '../../engine/physics-heap';
import type { TriangleSoup } from '../../geometry/fit-shape';
import type { MeshLevel } from '../../geometry/mesh-levels';
import { MeshLevels } from '../../geometry/mesh-levels';
import type { Shape } from '../../geometry/shape';
import { along } from '../../geometry/shape';
import type { Memory } from './memory';
import type { Native } from './types';

/** Scales share a shape if they move no point by more than this share of the level's tolerance. */
const SCALE_TOLERANCE = 0.25;

const levelsOf = new WeakMap<Float32Array, MeshLevels>();
const point = vector();

/**
 * The triangles for an instance's body: the mesh's own, or the finest level that exists already or is within the
 * allowance. The Ammo that PlayCanvas ships cannot scale a shared mesh, so close scales have the same key.
 */
export function chooseMesh(
    shape: Shape, scale: Vector, allowance: number, exists: (key: string) => boolean
): MeshLevel {
    const { points: positions, triangles: indices, halfExtents } = shape;
    const levels = levelsOf.get(positions) ?? new MeshLevels({ positions, indices }, length(halfExtents) * 2);
    levelsOf.set(positions, levels);
    const keyOf = ({ key, tolerance }: MeshLevel): string => key + [0, 1, 2].map((axis) => {
        const factor = along(scale, axis), steps = along(halfExtents, axis) / (tolerance * SCALE_TOLERANCE);
        return `${factor < 0 ? ' -' : ' +'}${Math.round(Math.log(Math.abs(factor)) * steps)}`;
    }).join();
    const fits = (level: MeshLevel): boolean => exists(keyOf(level)) || meshBytes(level) <= allowance;
    const exact = { positions, indices, tolerance: levels.toleranceAt(scale), key: `${levels.toleranceAt(scale)}` };
    const level = fits(exact) ? exact : levels.choose(scale, fits);
    return { ...level, key: keyOf(level) };
}

/** By index, which takes a third of the heap that separate triangles would. */
export function makeMesh(memory: Memory, { positions, indices }: TriangleSoup, scale: Vector): Native {
    const mesh = new memory.ammo.btTriangleMesh();
    for (let i = 0; i < positions.length; i += 3) {
        mesh.findOrAddVertex(memory.vector(multiply(point, load(point, positions, i), scale)), false);
    }
    for (const index of indices) mesh.addIndex(index);
    const parts = mesh.getIndexedMeshArray(), part = parts.at(0);
    part.set_m_numTriangles(indices.length / 3);
    memory.forget(parts);
    memory.forget(part);
    return mesh;
}
