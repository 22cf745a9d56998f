// Where a structure's standing clusters touch the things around it. All of it is in the structure's local space.
import { Bounds } from '../../core/bounds';
import { IDENTITY, composeRotations, quaternion, rotate, setQuaternion } from '../../core/quaternion';
import { ONE, ZERO, addScaled, distance, length, load, multiply, save, vector } from '../../core/vector';
import { gapBetween } from '../../geometry/collide';
import { ShapeKind, along } from '../../geometry/shape';
import { Solid } from '../../geometry/solid';
import type { Cluster } from '../assets/cluster-tree';
import type { Patch } from '../fracture/bonds';
import type { Vec } from '../fracture/vec';
import { PairMemo } from './memo';
import { localBounds, localSolid, toLocal, worldSolid } from './spaces';
import type { Structure } from './structure';

/** Something that a structure may touch, with its box. */
export interface Obstacle {
    readonly solid: Solid;
    readonly bounds: Bounds;
}

/** A patch in baked space, whose normal points into the cluster. */
export interface Contact extends Patch {
    readonly cluster: Cluster;
    /** Whether the two are sunk into each other, and do not merely touch. */
    readonly isEmbedded: boolean;
}

/** A structure's contacts with a neighbour, by each of the neighbour's clusters that has any. */
type Touches = ReadonlyMap<Cluster, readonly Contact[]>;

/** Metres that may be left between things that were placed by eye. */
export const TOUCH_GAP = 0.03;
/** The most that this can be, as a share of a structure's diagonal. Or all of a small one would count as anchored. */
const MAX_GAP_SHARE = 0.02;
/** Metres. Things that overlap by more on every axis are embedded. */
const EMBEDDED_DEPTH = 0.1;
/** A contact is only an edge if it is no wider than this share of the gap. */
const MIN_WIDTH_SHARE = 0.01;
const AXES = [0, 1, 2];

const hull = new Solid();
const box = new Bounds();
const point = vector();
const turn = quaternion();
/** A hit changes few of a building's structures, so the contacts between the others are kept. */
const knownTouches = new PairMemo<Touches>();

/** A solid in world space, as an obstacle. Null if it is out of the structure's reach. */
export function toObstacle(structure: Structure, inWorld: Solid): Obstacle | null {
    const { standing } = structure, { x, y, z, w } = standing.rotation;
    const reach = grow(localBounds(structure, structure.tree.roots), TOUCH_GAP);
    toLocal(point, standing, inWorld.position);
    if (!reach.intersects(box.clear().addSphere(point, length(inWorld.half) + inWorld.rounding))) return null;
    composeRotations(turn, setQuaternion(turn, -x, -y, -z, w), inWorld.rotation);
    const solid = new Solid().copy(inWorld).setPose(point, turn);
    const obstacle = solid.shape.kind === ShapeKind.Mesh
        ? trianglesWithin(solid, reach)
        : { solid, bounds: solid.addTo(new Bounds()) };
    return obstacle.bounds.intersects(reach) ? obstacle : null;
}

/** Where some of a structure's clusters touch an obstacle, or would if they stood. */
export function findContacts(
    structure: Structure, { solid, bounds }: Obstacle, clusters: Iterable<Cluster>
): Contact[] {
    const { min, max } = localBounds(structure, structure.tree.roots, box);
    const gap = Math.min(TOUCH_GAP, distance(min, max) * MAX_GAP_SHARE);
    const contacts: Contact[] = [], near = grow(new Bounds().addBounds(bounds), gap);
    for (const cluster of clusters) {
        if (!localBounds(structure, [cluster], box).intersects(near) || !facesOverlap(box, bounds, gap)) continue;
        if (gapBetween(localSolid(structure, cluster, hull), solid, point, gap) > gap) continue;
        contacts.push(contactOf(structure, cluster, box, bounds));
    }
    return contacts;
}

/** The same, for what stands of a neighbour. */
export function findTouches(structure: Structure, neighbour: Structure, clusters: Iterable<Cluster>): Touches {
    const touches = new Map<Cluster, Contact[]>();
    for (const cluster of neighbour.standing.clusters) {
        const obstacle = toObstacle(structure, worldSolid(neighbour, neighbour.standing, cluster, hull));
        const contacts = obstacle ? findContacts(structure, obstacle, clusters) : [];
        if (contacts.length > 0) touches.set(cluster, contacts);
    }
    return touches;
}

/** The same, for all that stands of both. */
export function touchesBetween(structure: Structure, neighbour: Structure): Touches {
    return knownTouches.get(structure, neighbour, [structure.revision, neighbour.revision], () =>
        findTouches(structure, neighbour, structure.standing.clusters));
}

/** Whether two boxes share more than an edge, to within rounding. */
function facesOverlap(a: Bounds, b: Bounds, gap: number): boolean {
    let count = 0;
    for (const k of AXES) {
        const width = Math.min(along(a.max, k), along(b.max, k)) - Math.max(along(a.min, k), along(b.min, k));
        if (width > gap * MIN_WIDTH_SHARE) count++;
    }
    return count >= 2;
}

/** The patch is taken to be the overlap of the two boxes, flattened along its thinnest side. */
function contactOf({ transform: { scale } }: Structure, cluster: Cluster, own: Bounds, other: Bounds): Contact {
    const low = AXES.map(k => Math.max(along(own.min, k), along(other.min, k)));
    const high = AXES.map(k => Math.min(along(own.max, k), along(other.max, k)));
    const widths = AXES.map(k => high[k] - low[k]), depth = Math.min(...widths), thin = widths.indexOf(depth);
    const sizes = AXES.map(k => Math.max(widths[k], 0) / Math.abs(along(scale, k)));
    const center = AXES.map(k => (low[k] + high[k]) / 2 / along(scale, k)) as Vec;
    const side = along(cluster.center, thin) < center[thin] ? -1 : 1;
    return {
        cluster,
        center,
        area: sizes[(thin + 1) % 3] * sizes[(thin + 2) % 3],
        normal: AXES.map(k => (k === thin ? side : 0)) as Vec,
        spread: [...sizes.map(size => size * size / 12), 0, 0, 0],
        isEmbedded: depth > EMBEDDED_DEPTH
    };
}

/** A terrain may have any number of triangles, and only these few are tested against each cluster. */
function trianglesWithin({ shape, position, rotation, scale }: Solid, reach: Bounds): Obstacle {
    const points = new Float32Array(shape.points.length), kept: number[] = [], bounds = new Bounds();
    for (let i = 0; i < points.length; i += 3) {
        rotate(point, rotation, multiply(point, load(point, shape.points, i), scale));
        save(points, i, addScaled(point, point, position, 1));
    }
    for (let t = 0; t < shape.triangles.length; t += 3) {
        box.clear();
        for (let k = 0; k < 3; k++) box.addSphere(load(point, points, shape.triangles[t + k] * 3));
        if (!box.intersects(reach)) continue;
        kept.push(...shape.triangles.subarray(t, t + 3));
        bounds.addBounds(box);
    }
    const solid = new Solid().setShape({ ...shape, points, triangles: Uint32Array.from(kept) }, ONE);
    return { solid: solid.setPose(ZERO, IDENTITY), bounds };
}

function grow(bounds: Bounds, gap: number): Bounds {
    addScaled(bounds.min, bounds.min, ONE, -gap);
    addScaled(bounds.max, bounds.max, ONE, gap);
    return bounds;
}
