// A runner takes a prop's parts and does what needs no timing. It returns `run(seed)`, which is timed, and `read`,
// which turns what `run` returns into the parts of each fragment.
import { runInNewContext } from 'node:vm';
import { areaOf, sum } from '../../test/support/fragments.mjs';

/** Pinata does not always return on an open mesh. */
const TIME_LIMIT_MS = 5000;

const RUNNERS = {
    async plugin() {
        const { fractureGeometry } = await import('../../dist/instanced-physics.mjs');
        return (parts, pieces) => ({
            run: seed => fractureGeometry(parts, { pieces, seed }).fragments,
            read: fragments => fragments.map(fragment => fragment.parts)
        });
    },

    async pinata() {
        const three = await import('three');
        const { DestructibleMesh, FractureOptions } = await import('@dgreenheck/three-pinata');
        const optionsFor = (fragmentCount, seed) => (
            new FractureOptions({ fractureMethod: 'voronoi', voronoiOptions: { mode: '3D' }, fragmentCount, seed })
        );
        return (parts, pieces) => {
            const shells = splitShells(parts), counts = sharePieces(shells.map(shell => areaOf([shell])), pieces);
            const meshes = shells.map(shell => new DestructibleMesh(toGeometry(three, shell)));
            return {
                run: seed => meshes.flatMap((mesh, i) => (
                    counts[i] > 1 ? mesh.fracture(optionsFor(counts[i], seed)) : mesh
                )),
                read: fragments => fragments.map(({ geometry }) => (
                    [{ positions: geometry.attributes.position.array, indices: geometry.index.array }]
                ))
            };
        };
    }
};

export const loadFractureRunner = name => RUNNERS[name]();

/** Times `work`. There is no result if it throws or runs out of time. */
export function attempt(work) {
    let start = 0;
    const timed = () => {
        start = performance.now();
        return { result: work(), ms: performance.now() - start };
    };
    try {
        return runInNewContext('timed()', { timed }, { timeout: TIME_LIMIT_MS });
    } catch {
        return { ms: performance.now() - start };
    }
}

/** Whole numbers in proportion to `weights`, which add up to `total`. */
function sharePieces(weights, total) {
    const upTo = count => Math.round(total * sum(weights.slice(0, count), Number) / sum(weights, Number));
    return weights.map((_, i) => upTo(i + 1) - upTo(i));
}

/** Each set of triangles that share positions, as one indexed part. */
function splitShells(parts) {
    const slice = (array, v, width) => Array.from({ length: width }, (_, k) => array?.[v * width + k] ?? 0);
    const corners = parts.flatMap(({ positions, normals, uvs, indices }) => {
        const vertices = Array.from({ length: positions.length / 3 }, (_, v) => (
            { position: slice(positions, v, 3), normal: slice(normals, v, 3), uv: slice(uvs, v, 2) }
        ));
        return indices ? Array.from(indices, v => vertices[v]) : vertices;
    });
    const parents = new Map(), shells = new Map();
    const rootOf = key => (parents.has(key) ? rootOf(parents.get(key)) : key);
    const shellOf = ({ position }) => rootOf(position.join());
    corners.forEach((corner, h) => {
        const first = shellOf(corners[h - h % 3]);
        if (shellOf(corner) !== first) parents.set(shellOf(corner), first);
    });
    for (const corner of corners) {
        if (!shells.get(shellOf(corner))?.push(corner)) shells.set(shellOf(corner), [corner]);
    }
    return [...shells.values()].map((shell) => {
        const vertices = [...new Set(shell)], stream = name => Float32Array.from(vertices.flatMap(v => v[name]));
        const indices = shell.map(corner => vertices.indexOf(corner));
        return { positions: stream('position'), normals: stream('normal'), uvs: stream('uv'), indices };
    });
}

function toGeometry({ BufferAttribute, BufferGeometry }, { positions, normals, uvs, indices }) {
    return new BufferGeometry().setIndex(indices)
        .setAttribute('position', new BufferAttribute(positions, 3))
        .setAttribute('normal', new BufferAttribute(normals, 3))
        .setAttribute('uv', new BufferAttribute(uvs, 2));
}
