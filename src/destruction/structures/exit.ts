// Loose pieces are wedged in their hole unless they are sent the way that it is open.
import { rotate } from '../../core/quaternion';
import type { Vector } from '../../core/vector';
import { ZERO, addScaled, copy, dot, isZero, load, normalize, scale, vector } from '../../core/vector';
import { squarePatch } from '../fracture/bonds';
import { partOfPiece } from './parts';
import type { Fallout, Structure } from './structure';

/** How a piece leaves its hole. */
export interface Exit {
    /** In world space. Zero if nothing stands around the hole. */
    readonly direction: Vector;
    /** Whether the hole narrows that way too. */
    readonly isWedged: boolean;
}

/** A face of a piece that has stayed, with its normal into the hole. */
interface Side {
    readonly normal: Vector;
    readonly area: number;
}

/** A piece is wedged if more than this share of its cross-section is in the way. */
const MAX_BLOCKED = 0.15;
/** A piece comes back toward the hit only if that way is this much clearer, as it is out of a crater. */
const PUSH_BIAS = 0.7;
const ITERATIONS = 8;
/** Where the search starts if nothing has pushed the pieces: along no axis, so that it can find any. */
const ANY_DIRECTION = vector(0.6, 0.3, 0.74);

/** Returns a function that gives the exit of each piece of some fallout. */
export function findExits(structure: Structure, { pieces, part, hit }: Fallout): (piece: number) => Exit {
    const push = hit && !isZero(hit.velocity) ? rotate(vector(), part.rotation, hit.velocity, -1) : null;
    const sides = new Map(pieces.map(piece => [piece, sidesOf(structure, piece)])), all = [...sides.values()].flat();
    if (all.length === 0) return () => ({ direction: ZERO, isWedged: false });
    const through = findWayThrough(all, push ?? ANY_DIRECTION), back = scale(vector(), through, -1);
    return (piece) => {
        const { area } = squarePatch(structure.tree.leaves[piece].volume);
        const [ahead, behind] = [through, back].map(way => blockedArea(sides.get(piece)!, way) / area);
        const goesBack = behind + (push ? PUSH_BIAS : 0) < ahead;
        return {
            direction: rotate(vector(), part.rotation, goesBack ? back : through),
            isWedged: (goesBack ? behind : ahead) > MAX_BLOCKED
        };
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

function blockedArea(sides: readonly Side[], way: Vector): number {
    return sides.reduce((sum, { normal, area }) => sum + area * Math.max(-dot(normal, way), 0), 0);
}

function sidesOf(structure: Structure, piece: number): Side[] {
    return structure.tree.leaves[piece].rim.flatMap(({ a, b, normal, area }) => {
        if (!partOfPiece(structure, a === piece ? b : a)) return [];
        const inward = scale(vector(), load(vector(), normal, 0), a === piece ? -1 : 1);
        inward.x *= Math.sign(structure.transform.scale.x);
        return [{ normal: inward, area }];
    });
}
