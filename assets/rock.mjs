import { Vec3 } from 'playcanvas';
import { seededRandom } from '../sample-project/scripts/random.mjs';

const GOLDEN = (1 + Math.sqrt(5)) / 2;
/** Metres. Flatter than it is wide, so that it comes to rest instead of rolling away. */
const HALF_SIZE = new Vec3(0.6, 0.36, 0.48);

/** A rock about a metre long, as parts for `encodeGlb`: a dented icosahedron with moss on its upper faces. */
export function makeRock(seed) {
    const random = seededRandom(seed), corners = icosahedronCorners();
    const dented = corners.map(corner => corner.clone().normalize().mul(HALF_SIZE).mulScalar(0.8 + random() * 0.35));
    const stone = { name: 'Stone', color: [0.35, 0.36, 0.4], positions: [], normals: [] };
    const moss = { name: 'Moss', color: [0.16, 0.35, 0.1], positions: [], normals: [] };
    for (const face of outwardFaces(corners)) {
        const points = face.map(index => dented[index]), normal = normalOf(points);
        const part = normal.y > 0.8 ? moss : stone;
        part.positions.push(...points.map(point => point.toArray()));
        part.normals.push(...points.map(() => normal.toArray()));
    }
    return [stone, moss];
}

function icosahedronCorners() {
    const pairs = [[1, GOLDEN], [1, -GOLDEN], [-1, GOLDEN], [-1, -GOLDEN]];
    return pairs.flatMap(([a, b]) => [new Vec3(0, a, b), new Vec3(a, b, 0), new Vec3(b, 0, a)]);
}

/** Every three corners that are each other's neighbours, which lie 2 apart. */
function outwardFaces(corners) {
    const laterNeighbours = a => [...corners.keys()].filter(b => b > a && corners[a].distance(corners[b]) < 2.1);
    const faces = [...corners.keys()].flatMap(a => laterNeighbours(a).flatMap(b =>
        laterNeighbours(b).filter(c => laterNeighbours(a).includes(c)).map(c => [a, b, c])));
    return faces.map(face => (normalOf(face.map(i => corners[i])).dot(corners[face[0]]) > 0 ? face : face.reverse()));
}

function normalOf([a, b, c]) {
    return new Vec3().cross(b.clone().sub(a), c.clone().sub(a)).normalize();
}
