// One structure's share of a load graph: its standing clusters, and the bonds and the anchors that hold each. A frame
// is kept for as long as all that it was made from stays the same, so keeping it changes no result.
import type { Vector } from '../../core/vector';
import { length, vector } from '../../core/vector';
import type { Cluster } from '../assets/cluster-tree';
import { squarePatch } from '../fracture/bonds';
import type { Contact } from './contacts';
import { findContacts } from './contacts';
import { Memo } from './memo';
import { clusterOf, loadOf } from './parts';
import type { Weight } from './section';
import { LoadSpace, Section } from './section';
import type { Anchors } from './site';
import type { Structure } from './structure';

/** Where two nodes hold each other, as seen from one of them. */
export interface Joint {
    readonly other: LoadNode;
    /** Both share it. It is reversed for the one that it was not made for. */
    readonly section: Section;
    readonly isReversed: boolean;
}

/** The share of a bond's tension that holds things which merely touch. A table tips before its leg snaps. */
const CONTACT_GRIP = 0.1;
/** Kilograms a cubic metre. What is lighter than stone has that much less grip, or it would stick. */
const FULL_GRIP_DENSITY = 2400;

const knownFrames = new Memo<Frame>();

export class LoadNode implements Weight {
    readonly weight: number;
    readonly weightX: number;
    readonly weightY: number;
    /** Its centre of mass, in the `LoadSpace`. */
    readonly place: Vector;
    /** Its joints within its structure. */
    readonly bonds: Joint[] = [];
    /** Where the world anchors it, and all those patches together. */
    readonly anchors: Contact[] = [];
    ground: Section | null = null;
    /** Its number in the latest graph that has it. */
    index = -1;

    constructor(readonly structure: Structure, readonly cluster: Cluster, space: LoadSpace, gravity: number) {
        const { x, y, z } = cluster.center;
        this.place = vector(space.coordinate(0, x, y, z), space.coordinate(1, x, y, z), space.coordinate(2, x, y, z));
        this.weight = cluster.volume * structure.transform.volumeFactor * structure.material.density * gravity;
        this.weightX = this.weight * this.place.x;
        this.weightY = this.weight * this.place.y;
    }

    /** That of its root. See detour.ts. */
    get load(): number {
        return loadOf(this.structure, this.cluster);
    }
}

export class Frame {
    readonly nodes = new Map<Cluster, LoadNode>();
    readonly space: LoadSpace;
    /** Whether all of it reaches an anchor through its own bonds. */
    readonly standsAlone: boolean;

    constructor(readonly structure: Structure, anchors: Anchors, gravity: Vector, center: Vector) {
        const { nodes } = this;
        this.space = new LoadSpace(structure, gravity, center);
        for (const cluster of structure.standing.clusters) {
            nodes.set(cluster, new LoadNode(structure, cluster, this.space, length(gravity)));
        }
        this.addBonds();
        this.addAnchors(anchors);
        const anchored = [...nodes.values()].filter(({ ground }) => ground);
        this.standsAlone = reachedFrom(anchored, ({ bonds }) => bonds).size === nodes.size;
    }

    /** Each bond is in the rims of two clusters, and is added from the one that its normal points into. */
    private addBonds(): void {
        const { structure, space, nodes } = this, strength = strengthOf(structure);
        const byPiece = new Array<LoadNode | null>(structure.tree.leaves.length).fill(null);
        for (const node of nodes.values()) {
            for (const piece of node.cluster.pieces) byPiece[piece] = node;
        }
        for (const node of nodes.values()) {
            for (const bond of node.cluster.rim) {
                const other = byPiece[bond.a];
                if (!other || other === node) continue;
                const { section, isReversed } = jointBetween(node, other);
                section.addPatch(space, bond, isReversed ? -1 : 1, strength, 1);
            }
        }
    }

    private addAnchors(anchors: Anchors): void {
        const { structure, space, nodes } = this;
        for (const contact of findAnchorage(structure, anchors, [...nodes.keys()])) {
            const node = nodes.get(contact.cluster)!;
            const grip = contact.isEmbedded || anchors.holdFast ? 1 : gripOf(structure);
            node.anchors.push(contact);
            (node.ground ??= new Section()).addPatch(space, contact, 1, strengthOf(structure), grip);
        }
    }
}

/** @param center - That of the `LoadSpace`. */
export function frameOf(structure: Structure, anchors: Anchors, gravity: Vector, center: Vector): Frame {
    const inputs = [
        structure.revision, reinforcementOf(structure), gravity.x, gravity.y, gravity.z, center.x, center.y, center.z,
        anchors.holdFast, ...anchors.obstacles, ...structure.footing?.pinned ?? []
    ];
    return knownFrames.get(structure, inputs, () => new Frame(structure, anchors, gravity, center));
}

/** Some nodes, and all that their joints lead to. */
export function reachedFrom(starts: LoadNode[], jointsOf: (node: LoadNode) => readonly Joint[]): Set<LoadNode> {
    const reached = new Set(starts);
    for (const node of reached) {
        for (const { other } of jointsOf(node)) reached.add(other);
    }
    return reached;
}

/** Where some clusters touch the anchors, or are pinned. */
export function findAnchorage(structure: Structure, { obstacles }: Anchors, clusters: readonly Cluster[]): Contact[] {
    const pins = (structure.footing?.pinned ?? []).flatMap((piece): Contact[] => {
        const leaf = structure.tree.leaves[piece], { x, y, z } = leaf.center;
        const cluster = clusterOf(structure, piece) ?? leaf;
        if (!clusters.includes(cluster)) return [];
        return [{ ...squarePatch(leaf.volume), cluster, center: [x, y, z], normal: [0, 1, 0], isEmbedded: true }];
    });
    return [...obstacles.flatMap(obstacle => findContacts(structure, obstacle, clusters)), ...pins];
}

export function gripOf({ material: { density } }: Structure): number {
    return CONTACT_GRIP * Math.min(density / FULL_GRIP_DENSITY, 1) ** 2;
}

export function reinforcementOf({ footing }: Structure): number {
    return footing?.reinforcement ?? 1;
}

export function strengthOf(structure: Structure): number {
    return structure.material.strength * reinforcementOf(structure);
}

/** As the first sees it. It is made if they have none. */
function jointBetween(node: LoadNode, other: LoadNode): Joint {
    for (const joint of node.bonds) {
        if (joint.other === other) return joint;
    }
    const section = new Section(), joint = { other, section, isReversed: false };
    node.bonds.push(joint);
    other.bonds.push({ other: node, section, isReversed: true });
    return joint;
}
