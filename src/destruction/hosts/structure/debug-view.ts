import { Color } from 'playcanvas';
import type { Vector } from '../../../core/vector';
import { load, multiply, vector } from '../../../core/vector';
import { ShapeKind, primitiveShape } from '../../../geometry/shape';
import { Solid } from '../../../geometry/solid';
import type { DebugLines } from '../../../render/debug-lines';
import { isStanding } from '../../breakables/breakable';
import type { LoadNode } from '../../structures/load-graph';
import { LoadGraph } from '../../structures/load-graph';
import { partOfPiece } from '../../structures/parts';
import { toWorld } from '../../structures/spaces';
import type { Structure } from '../../structures/structure';
import { findLoads } from '../../structures/weakest-cut';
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
    for (const prop of props) {
        const structure = site.enter(prop), graph = new LoadGraph(structure, site, false), { loads } = findLoads(graph);
        for (const node of graph.nodes.filter(each => each.structure === structure)) {
            const figure = figures[Math.min(Math.floor(loads[node.index] * figures.length), figures.length - 1)];
            for (const [a, b] of bondsOf(node)) figure.line(centerOf(structure, a), centerOf(structure, b));
            for (const { center, spread } of node.anchors) {
                const half = spread.slice(0, 3).map(variance => Math.sqrt(3 * variance));
                anchors.outline(patchSolid(structure, load(vector(), center, 0), load(vector(), half, 0)));
            }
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

function patchSolid({ standing, transform: { scale } }: Structure, center: Vector, half: Vector): Solid {
    const position = toWorld(vector(), standing, multiply(center, center, scale));
    return new Solid().setShape(primitiveShape(ShapeKind.Box, half), scale).setPose(position, standing.rotation);
}
