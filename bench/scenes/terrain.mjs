import { Vec3 } from 'playcanvas';

/** Metres from the middle of the mesh to each edge. */
const HALF_SIZE = 40;

/** Hills 1 m from foot to top, and 19 m apart. */
const cornerAt = (x, z) => new Vec3(x, 0.5 * Math.sin(x / 3) * Math.cos(z / 3), z);

/** Gives the same scene with `terrain` in place of the floor. */
export function onTerrain(createScene) {
    return () => ({ ...createScene(), terrain: terrainGeometry() });
}

/** The two triangles over the square metre that starts at x and z, anticlockwise from above. None off the mesh. */
export function trianglesOfCell(x, z) {
    if (Math.min(x, z) < -HALF_SIZE || Math.max(x, z) >= HALF_SIZE) return [];
    return [
        [cornerAt(x, z), cornerAt(x, z + 1), cornerAt(x + 1, z)],
        [cornerAt(x + 1, z), cornerAt(x, z + 1), cornerAt(x + 1, z + 1)]
    ];
}

/** The height of the triangles themselves. NaN off the mesh. */
export function terrainHeight(x, z) {
    const u = x - Math.floor(x), v = z - Math.floor(z), [near, far] = trianglesOfCell(Math.floor(x), Math.floor(z));
    if (!near) return NaN;
    if (u + v < 1) return near[0].y * (1 - u - v) + near[1].y * v + near[2].y * u;
    return far[0].y * (1 - v) + far[1].y * (1 - u) + far[2].y * (u + v - 1);
}

function terrainGeometry() {
    const side = 2 * HALF_SIZE + 1, positions = [], indices = [];
    const indexOf = ({ x, z }) => (z + HALF_SIZE) * side + x + HALF_SIZE;
    for (let z = -HALF_SIZE; z <= HALF_SIZE; z++) {
        for (let x = -HALF_SIZE; x <= HALF_SIZE; x++) {
            positions.push(...cornerAt(x, z).toArray());
            indices.push(...trianglesOfCell(x, z).flat().map(indexOf));
        }
    }
    return { positions, indices };
}
