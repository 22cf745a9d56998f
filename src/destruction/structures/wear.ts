// Spends damage on a structure's pieces. An amount is a share of the whole's health, of which each piece has its share
// by volume. The functions return the pieces that have none left, for the caller to loosen.
import type { Vector } from '../../core/vector';
import type { Cluster } from '../assets/cluster-tree';
import { piecesNear } from './search';
import type { RigidPart, Structure } from './structure';

/** A piece with less than this share of its health has none, so that ten hits of a tenth take it despite rounding. */
const ROUNDING = 1e-6;

/** On the pieces of a part within `range` of a point, nearest first. */
export function wearNear(
    structure: Structure, part: RigidPart, amount: number, point: Vector, range: number
): number[] {
    const spent: number[] = [];
    let left = amount;
    for (const piece of piecesNear(structure, part, point, range)) {
        left -= wearPiece(structure, part, piece, left / shareOf(structure, piece));
        if (structure.wear[piece] < 1) break;
        spent.push(piece);
    }
    return spent;
}

/** Each piece loses the same share of its full health. What the most worn cannot take goes to the others. */
export function wearEvenly(structure: Structure, part: RigidPart, amount: number): number[] {
    const { wear } = structure, pieces = piecesOf(part.clusters).sort((a, b) => wear[b] - wear[a]);
    let left = amount, sharesLeft = pieces.reduce((sum, piece) => sum + shareOf(structure, piece), 0);
    for (const piece of pieces) {
        left -= wearPiece(structure, part, piece, left / Math.max(sharesLeft, shareOf(structure, piece)));
        sharesLeft -= shareOf(structure, piece);
    }
    return pieces.filter(piece => wear[piece] === 1);
}

/** The share of the whole's health that is left in some clusters. */
export function healthOf(structure: Structure, clusters: Iterable<Cluster>): number {
    return piecesOf(clusters).reduce((sum, piece) => sum + shareOf(structure, piece) * (1 - structure.wear[piece]), 0);
}

export function piecesOf(clusters: Iterable<Cluster>): number[] {
    return [...clusters].flatMap(cluster => cluster.pieces);
}

/** Takes up to `loss` of a piece's own health, and returns the share of the whole's that this was. */
function wearPiece(structure: Structure, part: RigidPart, piece: number, loss: number): number {
    const { wear } = structure, before = wear[piece];
    wear[piece] = before + loss > 1 - ROUNDING ? 1 : before + Math.max(loss, 0);
    const taken = (wear[piece] - before) * shareOf(structure, piece);
    if (part === structure.standing) structure.health -= taken;
    return taken;
}

function shareOf({ tree }: Structure, piece: number): number {
    return tree.leaves[piece].volume / tree.volume;
}
