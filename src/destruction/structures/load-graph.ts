// The standing clusters of a region of structures, with all that holds each. Any other structure is an anchor to them.
import type { Vector } from '../../core/vector';
import { ZERO, distance, vector } from '../../core/vector';
import type { Cluster } from '../assets/cluster-tree';
import type { Contact } from './contacts';
import { touchesBetween } from './contacts';
import type { Frame, Joint, LoadNode } from './frame';
import { frameOf, gripOf, reinforcementOf, strengthOf } from './frame';
import { PairMemo } from './memo';
import { LoadSpace, Section } from './section';
import type { Site } from './site';
import type { Structure } from './structure';

/** Where a node touches a cluster of another structure. */
interface Link extends Omit<Joint, 'other'> {
    readonly node: LoadNode;
    readonly cluster: Cluster;
}

/** Where a node touches a structure outside its region, which may lean on it or bear it. */
export interface Edge {
    readonly node: LoadNode;
    readonly outside: Structure;
    /** As the node sees it, and the newtons that it can carry either way. */
    readonly section: Section;
    readonly capacity: number;
}

/** By node: all that anchors it. */
export type Grounds = readonly (Section | null)[];

/** Metres. Loads are summed about the nearest point of such a grid, so that the hits on a building share its frames. */
const CENTER_SPACING = 128;
/** A region takes in at once all that are within so many times the distance of the nearest. */
const BATCH_RANGE = 1.5;
const NO_SECTION = new Section();

const knownLinks = new PairMemo<Link[]>();

export class LoadGraph {
    readonly frames = new Map<Structure, Frame>();
    readonly nodes: LoadNode[] = [];
    /** By node: its bonds and its links. */
    readonly joints: Joint[][] = [];
    /** By node: all that anchors it, and that without the border. */
    readonly grounds: (Section | null)[] = [];
    readonly firmGrounds: (Section | null)[] = [];
    /** Two structures that both stand alone have no edge. A region that has none is a whole building. */
    readonly border: Edge[] = [];

    /**
     * @param isAsBuilt - Whether to count the supports that have only just gone.
     * @param first - Picks the `LoadSpace`.
     */
    constructor(region: ReadonlySet<Structure>, site: Site, isAsBuilt = false, first = [...region][0]) {
        const { frames } = this, center = centerNear(first);
        const frameFor = (structure: Structure): Frame =>
            frameOf(structure, site.anchorsOf(structure, isAsBuilt), site.gravity, center);
        for (const structure of region) frames.set(structure, frameFor(structure));
        for (const { nodes } of frames.values()) nodes.forEach(node => this.addNode(node));
        for (const [structure, frame] of frames) {
            for (const neighbour of site.neighboursOf(structure)) {
                const inputs = [neighbour.revision, reinforcementOf(neighbour)], other = frames.get(neighbour);
                const links = knownLinks.get(frame, neighbour, inputs, () =>
                    findLinks(frame, neighbour, new LoadSpace(neighbour, site.gravity, center)));
                if (other) this.link(links, other);
                if (other || links.length === 0) continue;
                this.anchor(links, neighbour, frame.standsAlone && frameFor(neighbour).standsAlone);
            }
        }
    }

    private addNode(node: LoadNode): void {
        node.index = this.nodes.push(node) - 1;
        this.joints.push([...node.bonds]);
        this.grounds.push(node.ground);
        this.firmGrounds.push(node.ground);
    }

    private link(links: readonly Link[], { nodes }: Frame): void {
        for (const { node, cluster, section, isReversed } of links) {
            this.joints[node.index].push({ other: nodes.get(cluster)!, section, isReversed });
        }
    }

    private anchor(links: readonly Link[], outside: Structure, isFirm: boolean): void {
        for (const link of links) {
            const { node } = link, section = new Section().add(link.section, 1, link.isReversed);
            for (const grounds of isFirm ? [this.grounds, this.firmGrounds] : [this.grounds]) {
                grounds[node.index] = new Section().add(section, 1).add(grounds[node.index] ?? NO_SECTION, 1);
            }
            if (!isFirm) this.border.push({ node, outside, section, capacity: link.section.greatestCapacity });
        }
    }
}

/**
 * Adds to a region until it has so many structures or is a whole building. It takes the nearest first, and what merely
 * touches from the side counts as farther, since little weight passes that way.
 * @param focus - In the `LoadSpace`.
 */
export function growRegion(region: Set<Structure>, size: number, site: Site, focus = ZERO): LoadGraph {
    const [first] = region, reaches = new Map<Structure, number>();
    for (let added = new Set(region); added.size > 0 && region.size < size;) {
        for (const { outside, section, capacity } of new LoadGraph(added, site, false, first).border) {
            const reach = distance(section.center, focus) * Math.cbrt(section.area * strengthOf(outside) / capacity);
            if (!region.has(outside)) reaches.set(outside, Math.min(reach, reaches.get(outside) ?? Infinity));
        }
        const sorted = [...reaches].sort(([, a], [, b]) => a - b).slice(0, size - region.size);
        added = new Set(sorted.filter(([, reach]) => reach <= sorted[0][1] * BATCH_RANGE).map(([each]) => each));
        for (const structure of added) {
            region.add(structure);
            reaches.delete(structure);
        }
    }
    return new LoadGraph(region, site);
}

function centerNear({ transform: { position: { x, y, z } } }: Structure): Vector {
    return vector(...[x, y, z].map(value => Math.round(value / CENTER_SPACING) * CENTER_SPACING));
}

/** Both structures see the same sections, since those are measured in the space of the older. */
function findLinks({ structure, nodes, space }: Frame, neighbour: Structure, neighbourSpace: LoadSpace): Link[] {
    const isReversed = neighbour.serial < structure.serial;
    const [older, newer] = isReversed ? [neighbour, structure] : [structure, neighbour];
    return [...touchesBetween(older, newer)].flatMap(([ofNewer, contacts]) => contacts.map((contact) => {
        const [own, cluster] = isReversed ? [ofNewer, contact.cluster] : [contact.cluster, ofNewer];
        const section = sectionOf(isReversed ? neighbourSpace : space, older, newer, contact);
        return { node: nodes.get(own)!, cluster, section, isReversed };
    }));
}

/** A contact between two structures is as strong as the weaker material, and as reinforced as either needs. */
export function sectionOf(space: LoadSpace, structure: Structure, neighbour: Structure, contact: Contact): Section {
    const strength = Math.min(structure.material.strength, neighbour.material.strength) *
        Math.max(reinforcementOf(structure), reinforcementOf(neighbour));
    const grip = contact.isEmbedded ? 1 : Math.min(gripOf(structure), gripOf(neighbour));
    return new Section().addPatch(space, contact, 1, strength, grip);
}
