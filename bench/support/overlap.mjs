// How bodies lie, judged from their poses alone, by separating axes in double precision.
import { Quat, Vec3 } from 'playcanvas';
import { boxBetween } from '../scenes/polytope.mjs';
import { terrainHeight, trianglesOfCell } from '../scenes/terrain.mjs';

/** Metres of gap across which one solid still counts as touching another. */
const TOUCH = 0.03;
/** A contact can bear a body, if only by friction, unless its normal points down by more than this sine. */
const STEEPEST = 0.2;
/** Metres of solid ground under each of the terrain's triangles. */
const GROUND_DEPTH = 2;

/**
 * The deepest overlap of a body with another or with the ground, and how many bodies have their centre under the
 * ground or are floating. A body floats unless a chain of contacts that could bear it leads down to the ground.
 */
export function judgeContacts(scene, positions, rotations) {
    const heightAt = scene.terrain ? terrainHeight : () => 0;
    const isAbove = ({ centre }) => centre.y >= heightAt(centre.x, centre.z) && Number.isFinite(centre.length());
    const bodies = placeBodies(scene, positions, rotations).filter(isAbove);
    const ground = { bears: [] }, groundContacts = scene.terrain ? terrainContacts : floorContacts;
    let deepest = 0;
    const note = (body, other, { gap, up }) => {
        deepest = Math.max(deepest, -gap);
        if (gap < TOUCH && up > -STEEPEST) other.bears.push(body);
        if (gap < TOUCH && up < STEEPEST) body.bears.push(other);
    };
    for (const body of bodies) groundContacts(body).forEach(contact => note(body, ground, contact));
    forEachNearPair(bodies, (a, b) => note(a, b, separate(a, b)));
    return {
        deepestOverlapCm: 100 * deepest,
        underFloor: scene.count - bodies.length,
        floating: bodies.length - countBorne(ground)
    };
}

function placeBodies({ count, size, hulls }, positions, rotations) {
    const half = new Vec3(size, size, size).mulScalar(0.5);
    const kinds = (hulls ?? [boxBetween(half.clone().mulScalar(-1), half)]).map(solidOf);
    return Array.from({ length: count }, (_, i) => {
        const { vertices, normals, edges, radius } = kinds[i % kinds.length];
        const centre = new Vec3().fromArray(positions, 3 * i);
        const rotation = new Quat().fromArray(rotations, 4 * i).normalize();
        const turn = vectors => vectors.map(vector => rotation.transformVector(vector));
        const placed = turn(vertices).map(vertex => vertex.add(centre));
        return { centre, radius, vertices: placed, normals: turn(normals), edges: turn(edges), bears: [] };
    });
}

function solidOf({ vertices, faces, edges }) {
    return {
        vertices,
        normals: withoutParallels(faces.map(({ normal }) => normal)),
        edges: withoutParallels(edges.map(([i, j]) => vertices[j].clone().sub(vertices[i]).normalize())),
        radius: Math.max(...vertices.map(vertex => vertex.length()))
    };
}

function withoutParallels(directions) {
    return directions.filter((a, i) => directions.slice(0, i).every(b => Math.abs(a.dot(b)) < 1 - 1e-12));
}

function floorContacts({ vertices }) {
    return [{ gap: Math.min(...vertices.map(({ y }) => y)), up: 1 }];
}

function terrainContacts(body) {
    const { centre: { x, z }, radius } = body, reach = radius + TOUCH, triangles = [];
    for (let cellX = Math.floor(x - reach); cellX <= x + reach; cellX++) {
        for (let cellZ = Math.floor(z - reach); cellZ <= z + reach; cellZ++) {
            triangles.push(...trianglesOfCell(cellX, cellZ));
        }
    }
    return triangles.map(triangle => separate(body, columnUnder(triangle)));
}

function columnUnder(triangle) {
    const sides = triangle.map((corner, i) => corner.clone().sub(triangle.at(i - 1)));
    return {
        vertices: [...triangle, ...triangle.map(corner => corner.clone().addScaled(Vec3.DOWN, GROUND_DEPTH))],
        normals: [new Vec3().cross(sides[0], sides[1]), ...sides.map(side => new Vec3().cross(side, Vec3.UP))],
        edges: [...sides, Vec3.UP]
    };
}

/** The widest gap along any axis, which is minus the depth of an overlap, and the Y of that axis from `b` to `a`. */
function separate(a, b) {
    const best = { gap: -Infinity, up: 0 }, axis = new Vec3();
    const tryAxis = (direction) => {
        if (direction.lengthSq() < 1e-12) return;
        axis.normalize(direction);
        const [lowA, highA] = project(a, axis), [lowB, highB] = project(b, axis);
        if (lowA - highB > best.gap) Object.assign(best, { gap: lowA - highB, up: axis.y });
        if (lowB - highA > best.gap) Object.assign(best, { gap: lowB - highA, up: -axis.y });
    };
    for (const normal of [...a.normals, ...b.normals]) tryAxis(normal);
    for (let i = 0; i < a.edges.length && best.gap < TOUCH; i++) {
        for (const edge of b.edges) tryAxis(axis.cross(a.edges[i], edge));
    }
    return best;
}

function project({ vertices }, axis) {
    let low = Infinity, high = -Infinity;
    for (const vertex of vertices) {
        const along = vertex.dot(axis);
        low = Math.min(low, along);
        high = Math.max(high, along);
    }
    return [low, high];
}

/** Sweeps along X. */
function forEachNearPair(bodies, visit) {
    const sorted = bodies.toSorted((a, b) => a.centre.x - b.centre.x);
    const reach = 2 * bodies.reduce((most, { radius }) => Math.max(most, radius), 0) + TOUCH;
    sorted.forEach((a, i) => {
        for (let j = i + 1; j < sorted.length && sorted[j].centre.x < a.centre.x + reach; j++) {
            if (a.centre.distance(sorted[j].centre) < a.radius + sorted[j].radius + TOUCH) visit(a, sorted[j]);
        }
    });
}

function countBorne(ground) {
    const borne = new Set([ground]);
    for (const { bears } of borne) bears.forEach(body => borne.add(body));
    return borne.size - 1;
}
