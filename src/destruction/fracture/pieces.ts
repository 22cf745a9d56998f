import type { Island } from './cells';
import { findGap, thinCloud } from './clouds';
import type { Box } from './mesh';
import { areaNormal, boxGap, diagonal } from './mesh';
import type { Steps } from './steps';
import { due } from './steps';
import type { Vec } from './vec';
import { norm, plus, times } from './vec';

/** Islands that fly as one. */
export interface Piece extends Box {
    islands: Island[];
    /** Points that span its convex hull. */
    cloud: number[];
    /** Summed over the islands, whether or not they overlap. */
    volume: number;
    moment: Vec;
}

/** Islands that are nearer than this touch. */
const TOUCH = 1e-3;
/** In one cell, so do those whose gap is less than this share of their size. */
const HAIRLINE = 0.04;
/** As shares of the mean piece's volume: a sliver joins what it touches, and a speck joins whatever is nearest. */
const SLIVER = 0.02;
const SPECK = 1e-4;
const MOST_ISLANDS = 3000;

export function centroidOf({ moment, volume }: Piece): Vec {
    return times(moment, 1 / volume);
}

/**
 * Makes pieces of the islands of one of `cellCount` cells. Those whose hulls touch stay together, as they could not
 * fly apart. So do all of a cell that is full of them, such as one of foliage: comparing each pair would take too long.
 */
export function* gatherIslands(islands: Island[], cellCount: number): Steps<Piece[]> {
    const isCrowded = islands.length > Math.max(12, MOST_ISLANDS / cellCount);
    const singles: Piece[] = [], pieces: Piece[] = [];
    for (const island of islands) {
        const { min, max, volume, moment } = island;
        singles.push({ min, max, volume, moment, islands: [island], cloud: yield* thinCloud(island.points) });
        if (due(20)) yield;
    }
    for (let piece; (piece = singles.pop());) {
        const group = isCrowded ? [piece].concat(singles.splice(0)) : [piece];
        for (const member of group) {
            for (let i = singles.length - 1; i >= 0; i--) {
                const gap = Math.max(TOUCH, HAIRLINE * Math.max(diagonal(member), diagonal(singles[i])));
                if (yield* touches(member, singles[i], gap)) group.push(...singles.splice(i, 1));
            }
        }
        for (const member of group.slice(1)) yield* absorb(piece, member);
        pieces.push(piece);
    }
    return pieces;
}

/** Merges the smallest pieces into their neighbours, until there are at most `limit` and none is too small. */
export function* mergePieces(pieces: Piece[], limit: number, minSize: number): Steps {
    const mean = pieces.reduce((sum, piece) => sum + piece.volume, 0) / Math.min(limit, pieces.length);
    const isShort = ({ min, max }: Piece): boolean => max.every((value, k) => value - min[k] < minSize);
    // What touches nothing is spared at first, so that lumps far apart are joined only if nothing else will do.
    for (const spareLoners of [true, false]) {
        const loners = new Set<Piece>();
        while (pieces.length > 1) {
            const least = pieces.length > limit ? Infinity : mean * (spareLoners ? SLIVER : SPECK);
            let smallest: Piece | undefined;
            for (const piece of pieces) {
                const isSmallest = !smallest || piece.volume < smallest.volume;
                if (isSmallest && (piece.volume < least || isShort(piece)) && !loners.has(piece)) smallest = piece;
            }
            if (due(3 * pieces.length)) yield;
            if (!smallest) break;
            const host = spareLoners ? yield* findNeighbour(smallest, pieces) : findNearest(smallest, pieces);
            if (host) yield* absorb(host, pieces.splice(pieces.indexOf(smallest), 1)[0]);
            else loners.add(smallest);
        }
    }
}

function* touches(a: Piece, b: Piece, gap: number): Steps<boolean> {
    const isNear = boxGap(a, b) < gap;
    if (due(isNear ? 5 * (a.cloud.length + b.cloud.length) : 5)) yield;
    return isNear && !findGap(a.cloud, b.cloud, gap);
}

/** Of the pieces that touch this one, the one behind most of its cut faces. */
function* findNeighbour(piece: Piece, pieces: Piece[]): Steps<Piece | undefined> {
    const contacts = new Map<number, number>();
    for (const island of piece.islands) {
        for (const [t, tag] of island.tags.entries()) {
            if (tag < 0) contacts.set(~tag, (contacts.get(~tag) ?? 0) + norm(areaNormal(island, t)));
            if (due(5)) yield;
        }
    }
    let best: Piece | undefined, most = -1;
    for (const other of pieces) {
        if (due(3)) yield;
        if (other === piece || boxGap(piece, other) >= TOUCH) continue;
        const contact = other.islands.reduce((area, { cell }) => Math.max(area, contacts.get(cell) ?? 0), 0);
        if (contact > most && (yield* touches(piece, other, TOUCH))) [best, most] = [other, contact];
    }
    return best;
}

function findNearest(piece: Piece, pieces: Piece[]): Piece {
    const gapTo = (other: Piece): number => (other === piece ? Infinity : boxGap(piece, other));
    return pieces.reduce((best, other) => (gapTo(other) < gapTo(best) ? other : best));
}

function* absorb(host: Piece, guest: Piece): Steps {
    for (const island of guest.islands) host.islands.push(island);
    host.cloud = yield* thinCloud(host.cloud.concat(guest.cloud));
    if (due(100 + host.cloud.length)) yield;
    host.volume += guest.volume;
    host.moment = plus(host.moment, guest.moment);
    host.min = host.min.map((value, k) => Math.min(value, guest.min[k])) as Vec;
    host.max = host.max.map((value, k) => Math.max(value, guest.max[k])) as Vec;
}
