// Loose pieces are wedged in their hole unless they are sent the way that it is open.
import { rotate } from '../../core/quaternion';
import type { Vector } from '../../core/vector';
import {
    ZERO, addScaled, copy, dot, isZero, length, multiply, normalize, scale, subtract, vector
} from '../../core/vector';
import type { Cluster } from '../assets/cluster-tree';
import { partOfPiece } from './parts';
import type { Fallout, Structure } from './structure';

/** How a piece leaves its hole. */
export interface Exit {
    /** In world space. Zero if nothing stands around the hole. */
    readonly direction: Vector;
    /** Metres that way: to the hole's mouth, and past the last place where it is too narrow for the piece. */
    readonly depth: number;
    readonly headStart: number;
}

/** A face of a piece that has stayed, in local space, with its normal into the hole. */
interface Side {
    readonly center: Vector;
    readonly normal: Vector;
    readonly area: number;
}

/** What a piece would meet if it went one way. */
interface Passage extends Exit {
    /** The share of its cross-section that the sides are in the way of. */
    readonly blocked: number;
}

/** A piece is wedged if more than this share of its cross-section is in the way. */
const MAX_BLOCKED = 0.01;
/** A piece comes back toward the hit only if that way is this much clearer, as it is out of a crater. */
const PUSH_BIAS = 0.5;
const ITERATIONS = 8;
/** Where the search starts if nothing has pushed the pieces: along no axis, so that it can find any. */
const ANY_DIRECTION = vector(0.6, 0.3, 0.74);
const NO_EXIT: Exit = { direction: ZERO, depth: 0, headStart: 0 };

const offset = vector();

/** Returns a function that gives the exit of each piece of some fallout. */
export function findExits(structure: Structure, { pieces, part, hit }: Fallout): (leaf: Cluster) => Exit {
    const push = hit && !isZero(hit.velocity) ? rotate(vector(), part.rotation, hit.velocity, -1) : null;
    const sides = pieces.flatMap(piece => sidesOf(structure, piece));
    if (sides.length === 0) return () => NO_EXIT;
    const through = findWayThrough(sides, push ?? ANY_DIRECTION), ways = [through, scale(vector(), through, -1)];
    return (leaf) => {
        const [ahead, behind] = ways.map(way => findPassage(structure, leaf, sides, way));
        const exit = behind.blocked + (push ? PUSH_BIAS : 0) < ahead.blocked ? behind : ahead;
        return { ...exit, direction: rotate(vector(), part.rotation, exit.direction) };
    };
}

/** The direction that the sides face least, by power iteration. It keeps to the side that `start` is on. */
function findWayThrough(sides: readonly Side[], start: Vector): Vector {
    const total = sides.reduce((sum, { area }) => sum + area, 0), way = copy(vector(), start), faced = vector();
    for (let i = 0; i < ITERATIONS; i++) {
        copy(faced, ZERO);
        for (const { normal, area } of sides) addScaled(faced, faced, normal, dot(normal, way) * area / total);
        normalize(addScaled(way, way, faced, -1), start);
    }
    return way;
}

/** All the hole's sides count, and not only the piece's own: it may have to follow others into a dead end. */
function findPassage({ transform }: Structure, leaf: Cluster, sides: readonly Side[], direction: Vector): Passage {
    const start = multiply(vector(), leaf.center, transform.scale);
    const width = Math.cbrt(leaf.volume * transform.volumeFactor);
    let blocked = 0, depth = 0, narrows = 0;
    for (const { center, normal, area } of sides) {
        const ahead = dot(subtract(offset, center, start), direction), facing = -dot(normal, direction);
        if (ahead < -width / 2 || length(addScaled(offset, offset, direction, -ahead)) > width) continue;
        depth = Math.max(depth, ahead + Math.sqrt(area) / 2);
        if (facing <= 0) continue;
        blocked += area * facing / width ** 2;
        narrows = Math.max(narrows, ahead + width);
    }
    return { direction, blocked, depth, headStart: blocked > MAX_BLOCKED ? narrows : 0 };
}

function sidesOf(structure: Structure, piece: number): Side[] {
    const { tree, transform: { scale: size, volumeFactor } } = structure;
    return tree.leaves[piece].rim.flatMap(({ a, b, center, normal: [x, y, z], area }) => {
        if (!partOfPiece(structure, a === piece ? b : a)) return [];
        const normal = vector(x / size.x, y / size.y, z / size.z), stretch = normalize(normal) * volumeFactor;
        scale(normal, normal, a === piece ? -1 : 1);
        return [{ center: multiply(vector(), vector(...center), size), normal, area: area * stretch }];
    });
}
