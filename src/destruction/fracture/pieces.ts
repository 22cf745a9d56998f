import type { Island } from './cells';
import { findSeparatingAxis, reduceHullPoints } from './hull-points';
import type { Steps } from './steps';
import { shouldYield } from './steps';
import type { Aabb } from './tagged-mesh';
import { areaNormal, boxGap, diagonal } from './tagged-mesh';
import type { Vec } from './vec';
import { norm, plus, times } from './vec';

/** The islands that become one fragment. */
export interface Piece extends Aabb {
    islands: Island[];
    /** Points whose convex hull is that of the piece, three numbers each. Not all of them are on the hull. */
    hullPoints: number[];
    /** Summed over the islands, whether or not they overlap. */
    volume: number;
    moment: Vec;
}

/** Two islands touch if their hulls are nearer than this. */
const TOUCH_GAP = 1e-3;
/** Two islands of one cell also touch if their gap is less than this fraction of the larger one's diagonal. */
const RELATIVE_TOUCH_GAP = 0.04;
/** A piece with less than this fraction of the mean volume is merged into a piece that it touches. */
const SLIVER_VOLUME = 0.02;
/** A piece with less than this fraction is merged into the nearest piece, even if the two do not touch. */
const SPECK_VOLUME = 1e-4;
/** Over all cells. A cell with more than its share does not compare its islands in pairs. */
const MAX_ISLANDS = 3000;

export function centroidOf({ moment, volume }: Piece): Vec {
    return times(moment, 1 / volume);
}

/**
 * Groups the islands of one of `cellCount` cells into pieces. Islands whose hulls touch stay together, as they could
 * not fly apart. A cell with very many, as in foliage, becomes one piece: comparing each pair would be slow.
 */
export function* groupIslands(islands: Island[], cellCount: number): Steps<Piece[]> {
    const isCrowded = islands.length > Math.max(12, MAX_ISLANDS / cellCount);
    const ungrouped: Piece[] = [];
    for (const island of islands) {
        const { min, max, volume, moment } = island;
        const hullPoints = yield* reduceHullPoints(island.points);
        ungrouped.push({ min, max, volume, moment, islands: [island], hullPoints });
        if (shouldYield(20)) yield;
    }
    const pieces: Piece[] = [];
    while (ungrouped.length > 0) {
        const piece = ungrouped.pop()!;
        const group = isCrowded ? [piece].concat(ungrouped.splice(0)) : [piece];
        for (const member of group) {
            for (let i = ungrouped.length - 1; i >= 0; i--) {
                const size = Math.max(diagonal(member), diagonal(ungrouped[i]));
                const gap = Math.max(TOUCH_GAP, RELATIVE_TOUCH_GAP * size);
                if (yield* touches(member, ungrouped[i], gap)) group.push(...ungrouped.splice(i, 1));
            }
        }
        for (const member of group.slice(1)) yield* mergeInto(piece, member);
        pieces.push(piece);
    }
    return pieces;
}

/** Merges the smallest pieces into their neighbours, until there are at most `limit` and none is too small. */
export function* mergePieces(pieces: Piece[], limit: number, minSize: number): Steps {
    const meanVolume = pieces.reduce((sum, piece) => sum + piece.volume, 0) / Math.min(limit, pieces.length);
    const isShort = ({ min, max }: Piece): boolean => max.every((value, k) => value - min[k] < minSize);
    // The first round merges only pieces that touch, so that pieces far apart are joined only as a last resort.
    for (const mustTouch of [true, false]) {
        const tooSmall = meanVolume * (mustTouch ? SLIVER_VOLUME : SPECK_VOLUME);
        const isolated = new Set<Piece>();
        while (pieces.length > 1) {
            const minVolume = pieces.length > limit ? Infinity : tooSmall;
            let smallest: Piece | undefined;
            for (const piece of pieces) {
                const isSmallest = !smallest || piece.volume < smallest.volume;
                if (!isSmallest || isolated.has(piece)) continue;
                if (piece.volume < minVolume || isShort(piece)) smallest = piece;
            }
            if (shouldYield(3 * pieces.length)) yield;
            if (!smallest) break;
            const target = mustTouch ? yield* findNeighbour(smallest, pieces) : findNearest(smallest, pieces);
            if (target) {
                pieces.splice(pieces.indexOf(smallest), 1);
                yield* mergeInto(target, smallest);
            } else {
                isolated.add(smallest);
            }
        }
    }
}

function* touches(a: Piece, b: Piece, gap: number): Steps<boolean> {
    const isNear = boxGap(a, b) < gap;
    if (shouldYield(isNear ? 5 * (a.hullPoints.length + b.hullPoints.length) : 5)) yield;
    return isNear && !findSeparatingAxis(a.hullPoints, b.hullPoints, gap);
}

/** Of the pieces that touch `piece`, the one that lies against the largest area of its cut faces. */
function* findNeighbour(piece: Piece, pieces: Piece[]): Steps<Piece | undefined> {
    /** By neighbouring cell: twice the area of the faces that are cut against that cell. */
    const cutAreas = new Map<number, number>();
    for (const island of piece.islands) {
        for (const [t, tag] of island.tags.entries()) {
            if (tag < 0) cutAreas.set(~tag, (cutAreas.get(~tag) ?? 0) + norm(areaNormal(island, t)));
            if (shouldYield(5)) yield;
        }
    }
    let best: Piece | undefined, bestArea = -1;
    for (const other of pieces) {
        if (shouldYield(3)) yield;
        if (other === piece || boxGap(piece, other) >= TOUCH_GAP) continue;
        const cutArea = other.islands.reduce((area, { cell }) => Math.max(area, cutAreas.get(cell) ?? 0), 0);
        if (cutArea > bestArea && (yield* touches(piece, other, TOUCH_GAP))) [best, bestArea] = [other, cutArea];
    }
    return best;
}

function findNearest(piece: Piece, pieces: Piece[]): Piece {
    const gapTo = (other: Piece): number => (other === piece ? Infinity : boxGap(piece, other));
    return pieces.reduce((best, other) => (gapTo(other) < gapTo(best) ? other : best));
}

function* mergeInto(target: Piece, source: Piece): Steps {
    for (const island of source.islands) target.islands.push(island);
    target.hullPoints = yield* reduceHullPoints(target.hullPoints.concat(source.hullPoints));
    if (shouldYield(100 + target.hullPoints.length)) yield;
    target.volume += source.volume;
    target.moment = plus(target.moment, source.moment);
    target.min = target.min.map((value, k) => Math.min(value, source.min[k])) as Vec;
    target.max = target.max.map((value, k) => Math.max(value, source.max[k])) as Vec;
}
