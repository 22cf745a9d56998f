// The standing clusters of one structure and of those that lean on it, with all that holds each. It is built afresh for
// each use, and has only as many nodes as the damage has opened.
import type { Vector } from '../../core/vector';
import { length, normalize, scale, vector } from '../../core/vector';
import type { Cluster } from '../assets/cluster-tree';
import { squarePatch } from '../fracture/bonds';
import type { Contact, Obstacle } from './contacts';
import { findContacts, findTouches } from './contacts';
import { clusterAcross, clusterOf } from './parts';
import type { Weight } from './section';
import { LoadSpace, Section } from './section';
import type { Structure } from './structure';

/** What is around a structure. */
export interface Surroundings {
    /** What anchors it, and whether those hold it as firmly as its own bonds do. */
    readonly anchors: readonly Obstacle[];
    readonly holdsFast: boolean;
    /** The structures that it may touch. */
    readonly neighbours: readonly Structure[];
}

/** What structures stand among. */
export interface Site {
    readonly gravity: Vector;
    /** The `serial` that the next structure to be built would get. */
    readonly census: number;
    /** @param isAsBuilt - Whether to count the supports that have only just gone. */
    survey(structure: Structure, isAsBuilt: boolean): Surroundings;
}

/** The share of a bond's tension that holds things which merely touch. A table tips before its leg snaps. */
const CONTACT_GRIP = 0.1;
/** Kilograms a cubic metre. What is lighter than stone has that much less grip, or it would stick. */
const FULL_GRIP_DENSITY = 2400;

export class LoadNode implements Weight {
    readonly weight: number;
    readonly weightX: number;
    readonly weightY: number;
    /** Its centre of mass, in the `LoadSpace`. */
    readonly place: Vector;
    /** What holds it, by the node on the other side. Null stands for all its anchors. */
    readonly joints = new Map<LoadNode | null, Section>();
    /** Where the world anchors it. */
    readonly anchors: Contact[] = [];
    /** Counts the graph's nodes. */
    index = -1;

    constructor(readonly structure: Structure, readonly cluster: Cluster, space: LoadSpace, gravity: number) {
        const { x, y, z } = cluster.center;
        this.place = vector(space.coordinate(0, x, y, z), space.coordinate(1, x, y, z), space.coordinate(2, x, y, z));
        this.weight = cluster.volume * structure.transform.volumeFactor * structure.material.density * gravity;
        this.weightX = this.weight * this.place.x;
        this.weightY = this.weight * this.place.y;
    }

    jointWith(other: LoadNode | null): Section {
        if (!this.joints.has(other)) this.joints.set(other, new Section());
        return this.joints.get(other)!;
    }
}

/** One structure's share of a graph. */
interface Member {
    readonly structure: Structure;
    readonly surroundings: Surroundings;
    readonly space: LoadSpace;
    readonly nodes: Map<Cluster, LoadNode>;
    /** Whether all of it reaches an anchor through its own bonds. To its neighbours it is then an anchor. */
    readonly standsAlone: boolean;
}

export class LoadGraph {
    readonly nodes: LoadNode[] = [];
    /** The first, and all that depend on it or on each other. */
    readonly structures: Structure[];
    private readonly members = new Map<Structure, Member>();
    private readonly up = vector();

    constructor(private readonly first: Structure, private readonly site: Site, private readonly isAsBuilt: boolean) {
        normalize(scale(this.up, site.gravity, -1));
        this.structures = [first];
        for (const [i, structure] of this.structures.entries()) {
            const member = this.memberOf(structure);
            for (const node of member.nodes.values()) node.index = this.nodes.push(node) - 1;
            for (const neighbour of member.surroundings.neighbours) {
                if (this.structures.lastIndexOf(neighbour, i) < 0) this.link(member, neighbour);
            }
        }
    }

    private memberOf(structure: Structure): Member {
        if (!this.members.has(structure)) this.members.set(structure, this.createMember(structure));
        return this.members.get(structure)!;
    }

    private createMember(structure: Structure): Member {
        const surroundings = this.site.survey(structure, this.isAsBuilt), strength = strengthOf(structure);
        const space = new LoadSpace(structure, this.up, this.first.transform.position);
        const gravity = length(this.site.gravity);
        const nodes = new Map<Cluster, LoadNode>();
        for (const cluster of structure.standing.clusters) {
            nodes.set(cluster, new LoadNode(structure, cluster, space, gravity));
        }
        for (const [cluster, node] of nodes) {
            for (const bond of cluster.rim) {
                const other = clusterAcross(structure, cluster, bond);
                const side = clusterOf(structure, bond.b) === cluster ? 1 : -1;
                if (other) node.jointWith(nodes.get(other)!).addPatch(space, bond, side, strength, 1);
            }
        }
        const contacts = surroundings.anchors.flatMap(anchor => findContacts(structure, anchor));
        for (const contact of [...contacts, ...pinsOf(structure)]) {
            const grip = contact.isEmbedded || surroundings.holdsFast ? 1 : gripOf(structure);
            const node = nodes.get(contact.cluster)!;
            node.anchors.push(contact);
            node.jointWith(null).addPatch(space, contact, 1, strength, grip);
        }
        const anchored = [...nodes.values()].filter(node => node.joints.has(null));
        return { structure, surroundings, space, nodes, standsAlone: reachedFrom(anchored).size === nodes.size };
    }

    /** Joins a member to a neighbour wherever they touch. A neighbour that does not stand alone joins the graph. */
    private link({ structure, space, nodes }: Member, neighbour: Structure): void {
        const strength = Math.min(structure.material.strength, neighbour.material.strength) *
            Math.max(reinforcementOf(structure), reinforcementOf(neighbour));
        for (const [cluster, contacts] of findTouches(structure, neighbour)) {
            for (const contact of contacts) {
                const { standsAlone, nodes: others } = this.memberOf(neighbour);
                const node = nodes.get(contact.cluster)!, other = standsAlone ? null : others.get(cluster)!;
                const grip = contact.isEmbedded ? 1 : Math.min(gripOf(structure), gripOf(neighbour));
                node.jointWith(other).addPatch(space, contact, 1, strength, grip);
                other?.jointWith(node).addPatch(space, contact, -1, strength, grip);
                if (other && !this.structures.includes(neighbour)) this.structures.push(neighbour);
            }
        }
    }
}

/** Some nodes, and all that can be reached from them through nodes that `allows`. */
export function reachedFrom(starts: LoadNode[], allows: (node: LoadNode) => boolean = () => true): Set<LoadNode> {
    const reached = new Set(starts);
    for (const node of reached) {
        for (const other of node.joints.keys()) {
            if (other && allows(other)) reached.add(other);
        }
    }
    return reached;
}

function gripOf({ material: { density } }: Structure): number {
    return CONTACT_GRIP * Math.min(density / FULL_GRIP_DENSITY, 1) ** 2;
}

function reinforcementOf({ footing }: Structure): number {
    return footing?.reinforcement ?? 1;
}

function strengthOf(structure: Structure): number {
    return structure.material.strength * reinforcementOf(structure);
}

function pinsOf(structure: Structure): Contact[] {
    return (structure.footing?.pinned ?? []).flatMap((piece): Contact[] => {
        const cluster = clusterOf(structure, piece), { volume, center: { x, y, z } } = structure.tree.leaves[piece];
        if (!cluster || !structure.standing.clusters.has(cluster)) return [];
        return [{ ...squarePatch(volume), cluster, center: [x, y, z], normal: [0, 1, 0], isEmbedded: true }];
    });
}
