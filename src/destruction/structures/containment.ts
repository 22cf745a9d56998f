// A hole seldom matters to the rest of a large building, which is dear to weigh. These tests tell when it may. They
// look only at a structure and its neighbours as they are now, so neither history nor a save has a say.
import type { Cluster } from '../assets/cluster-tree';
import type { Contact } from './contacts';
import { findTouches, touchesBetween } from './contacts';
import { findAnchorage } from './frame';
import { clusterOf, connectedGroups, partOfPiece, piecesBondedTo } from './parts';
import type { Plane } from './planes';
import { forEachPieceAcross, planesThrough } from './planes';
import type { Site } from './site';
import type { Structure } from './structure';

/** What a hit has done to a structure. */
export interface Hole {
    readonly structure: Structure;
    /** The pieces that it has knocked out. */
    readonly lost: readonly Cluster[];
}

/** So many structures that touch are cheap enough to weigh together at every hit. */
const MAX_SMALL_BUILDING = 8;

/**
 * Whether the rest of a hole's building can be left alone.
 * @param adrift - The clusters of its structure that nothing holds any more.
 */
export function isContained(hole: Hole, adrift: readonly Cluster[], site: Site): boolean {
    if (site.neighboursOf(hole.structure).length === 0) return true;
    return isInLargeBuilding(hole.structure, site) && isBridged(hole, adrift, site) &&
        !planesThrough(hole.structure, hole.lost).some(plane => halvesCrossSection(hole, plane, site));
}

function isInLargeBuilding(first: Structure, site: Site): boolean {
    const members = new Set([first]);
    for (const member of members) {
        for (const neighbour of site.neighboursOf(member)) members.add(neighbour);
        if (members.size > MAX_SMALL_BUILDING) return true;
    }
    return false;
}

/** Whether the edge of a hole is all in one group of clusters, which takes over all that the lost pieces touched. */
function isBridged(hole: Hole, adrift: readonly Cluster[], site: Site): boolean {
    const { structure, lost } = hole, anchors = site.anchorsOf(structure, false);
    const edge = new Set(lost.flatMap(piecesBondedTo).map(piece => clusterOf(structure, piece)));
    const groups = connectedGroups(structure, structure.standing.clusters)
        .filter(group => group.some(cluster => edge.has(cluster)) && !adrift.includes(group[0]));
    if (groups.length !== 1) return false;
    const [bridge] = groups;
    return areaOf(findAnchorage(structure, anchors, bridge)) >= areaOf(findAnchorage(structure, anchors, lost)) &&
        site.neighboursOf(structure).every(neighbour => keepsHoldOf(hole, bridge, neighbour));
}

/** Whether some clusters touch each part of a neighbour at least as much as the lost pieces did. */
function keepsHoldOf({ structure, lost }: Hole, bridge: readonly Cluster[], neighbour: Structure): boolean {
    const gone = findTouches(structure, neighbour, lost), left = touchesBetween(structure, neighbour);
    return gone.size === 0 || connectedGroups(neighbour, neighbour.standing.clusters).every((group) => {
        const [before, after] = [gone, left].map(touches => group.flatMap(cluster => touches.get(cluster) ?? []));
        return areaOf(after.filter(({ cluster }) => bridge.includes(cluster))) >= areaOf(before);
    });
}

function areaOf(contacts: readonly Contact[]): number {
    return contacts.reduce((sum, { area }) => sum + area, 0);
}

/**
 * Whether what stands in a plane, of a structure and its neighbours, has just fallen below a half of what was built
 * there, or below a quarter, and so on. So many small hits add up to a weighing.
 */
function halvesCrossSection({ structure, lost }: Hole, plane: Plane, site: Site): boolean {
    let built = 0, left = 0, taken = 0;
    for (const member of [structure, ...site.neighboursOf(structure)]) {
        forEachPieceAcross(member, plane, (leaf, area) => {
            built += area;
            if (partOfPiece(member, leaf.pieces[0]) === member.standing) left += area;
            else if (member === structure && lost.includes(leaf)) taken += area;
        });
    }
    const halvingsTo = (area: number): number => Math.floor(Math.log2(Math.max(built / area, 1)));
    return halvingsTo(left) > halvingsTo(left + taken);
}
