import { Color } from 'playcanvas';
import type { Vector } from '../../../core/vector';
import { multiply, vector } from '../../../core/vector';
import type { Solid } from '../../../geometry/solid';
import type { DebugLines } from '../../../render/debug-lines';
import { isStanding } from '../../breakables/breakable';
import type { Patch } from '../../fracture/bonds';
import type { LoadNode } from '../../structures/frame';
import { growRegion } from '../../structures/load-graph';
import { partOfPiece } from '../../structures/parts';
import { toWorld, worldBox } from '../../structures/spaces';
import type { Structure } from '../../structures/structure';
import { Sweep } from '../../structures/weakest-cut';
import type { PropRegistry } from '../entity/prop';
import { isPartial, mustWait } from './partial-props';
import { PropSite } from './surroundings';

/** From no load to all that a cut can bear: green, yellow, orange and red. */
const LOAD_COLORS = [[0.2, 0.9, 0.3], [1, 0.9, 0.2], [1, 0.55, 0.1], [1, 0.15, 0.1]];
const ANCHOR_COLOR = [0.2, 0.6, 1];

/** Draws the bonds of all that stands, coloured by load, and outlines where it is anchored. It changes nothing. */
export function drawStructureLines(registry: PropRegistry, lines: DebugLines): void {
    const props = [...registry.byEntity.values()]
        .filter(prop => isStanding(prop) && isPartial(prop) && !mustWait(prop));
    const site = new PropSite(registry), figures = LOAD_COLORS.map(color => lines.add(new Color(color), 0));
    const anchors = lines.add(new Color(ANCHOR_COLOR), 0);
    const unweighed = new Set(props.map(prop => site.enter(prop)));
    for (const first of unweighed) {
        const graph = growRegion(new Set([first]), Infinity, site), { cutAt } = new Sweep(graph);
        for (const structure of graph.frames.keys()) unweighed.delete(structure);
        for (const node of graph.nodes) {
            const { structure, index } = node, load = cutAt[index]?.load ?? 0;
            const figure = figures[Math.min(Math.floor(load * figures.length), figures.length - 1)];
            for (const [a, b] of bondsOf(node)) figure.line(centerOf(structure, a), centerOf(structure, b));
            for (const contact of node.anchors) anchors.outline(patchSolid(structure, contact));
        }
    }
}

/** The pairs of standing pieces that are bonded, of which the first is in a node. */
function bondsOf({ structure, cluster }: LoadNode): [number, number][] {
    return cluster.pieces.flatMap(piece => structure.tree.leaves[piece].rim
        .filter(({ a, b }) => a === piece && partOfPiece(structure, b) === structure.standing)
        .map(({ a, b }): [number, number] => [a, b]));
}

function centerOf({ standing, tree, transform }: Structure, piece: number): Vector {
    return toWorld(vector(), standing, multiply(vector(), tree.leaves[piece].center, transform.scale));
}

function patchSolid(structure: Structure, { center, spread }: Patch): Solid {
    const half = spread.slice(0, 3).map(variance => Math.sqrt(3 * variance));
    return worldBox(structure, vector(...center), vector(...half));
}
