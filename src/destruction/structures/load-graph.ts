// The standing clusters of some structures, with all that holds each. Any other structure is an anchor to them.
import type { Vector } from '../../core/vector';
import { vector } from '../../core/vector';
import type { Contact } from './contacts';
import { touchesBetween } from './contacts';
import type { Frame, Joint, LoadNode } from './frame';
import { frameOf, gripOf, reinforcementOf } from './frame';
import { PairMemo } from './memo';
import { Section } from './section';
import type { Site } from './site';
import type { Structure } from './structure';

/** A joint between two structures, with the node that sees it. */
type Link = readonly [LoadNode, Joint];

/** Metres. Loads are summed about the nearest point of such a grid, so that the hits on a building share its frames. */
const CENTER_SPACING = 128;

const knownLinks = new PairMemo<Link[]>();

export class LoadGraph {
    readonly structures: readonly Structure[];
    readonly nodes: LoadNode[] = [];
    /** By node: its bonds and its links, and all that anchors it. */
    readonly joints: Joint[][] = [];
    readonly grounds: (Section | null)[] = [];

    constructor(frames: ReadonlyMap<Structure, Frame>, site: Site) {
        this.structures = [...frames.keys()];
        for (const { nodes } of frames.values()) nodes.forEach(node => this.addNode(node));
        for (const [structure, frame] of frames) {
            for (const neighbour of site.neighboursOf(structure)) {
                if (!frames.has(neighbour)) this.anchorTo(frame, neighbour);
                else if (structure.serial < neighbour.serial) this.link(frame, frames.get(neighbour)!);
            }
        }
    }

    private addNode(node: LoadNode): void {
        node.index = this.nodes.push(node) - 1;
        this.joints.push([...node.bonds]);
        this.grounds.push(node.ground);
    }

    private link(frame: Frame, other: Frame): void {
        const links = knownLinks.get(frame, other, [], () => findLinks(frame, other));
        for (const [node, joint] of links) this.joints[node.index].push(joint);
    }

    private anchorTo(frame: Frame, neighbour: Structure): void {
        for (const contact of [...touchesBetween(frame.structure, neighbour).values()].flat()) {
            const { index } = frame.nodes.get(contact.cluster)!, section = sectionOf(frame, neighbour, contact);
            if (this.grounds[index]) section.add(this.grounds[index], 1);
            this.grounds[index] = section;
        }
    }
}

/** A structure by itself. */
export function graphOfStructure(structure: Structure, site: Site): LoadGraph {
    const frame = frameOf(structure, site.anchorsOf(structure, false), site.gravity, centerNear(structure));
    return new LoadGraph(new Map([[structure, frame]]), site);
}

export function graphOfBuilding(first: Structure, site: Site, isAsBuilt: boolean): LoadGraph {
    return new LoadGraph(findBuilding(first, site, isAsBuilt), site);
}

/** A structure's building: all that it leans on or bears, directly or not. Two that both stand alone do neither. */
export function findBuilding(first: Structure, site: Site, isAsBuilt: boolean): Map<Structure, Frame> {
    const center = centerNear(first);
    const frameFor = (structure: Structure): Frame =>
        frameOf(structure, site.anchorsOf(structure, isAsBuilt), site.gravity, center);
    const frames = new Map([[first, frameFor(first)]]);
    for (const [structure, { standsAlone }] of frames) {
        for (const neighbour of site.neighboursOf(structure)) {
            if (frames.has(neighbour) || !areTouching(structure, neighbour)) continue;
            const frame = frameFor(neighbour);
            if (!standsAlone || !frame.standsAlone) frames.set(neighbour, frame);
        }
    }
    return frames;
}

function centerNear({ transform: { position: { x, y, z } } }: Structure): Vector {
    return vector(...[x, y, z].map(value => Math.round(value / CENTER_SPACING) * CENTER_SPACING));
}

/** Like the links, it is measured in the space of the older of the two. */
function areTouching(a: Structure, b: Structure): boolean {
    return (a.serial < b.serial ? touchesBetween(a, b) : touchesBetween(b, a)).size > 0;
}

function findLinks(frame: Frame, { structure: neighbour, nodes }: Frame): Link[] {
    const links: Link[] = [];
    for (const [cluster, contacts] of touchesBetween(frame.structure, neighbour)) {
        for (const contact of contacts) {
            const node = frame.nodes.get(contact.cluster)!, other = nodes.get(cluster)!;
            const section = sectionOf(frame, neighbour, contact);
            links.push([node, { other, section, isReversed: false }]);
            links.push([other, { other: node, section, isReversed: true }]);
        }
    }
    return links;
}

/** A contact between two structures is as strong as the weaker material, and as reinforced as either needs. */
function sectionOf({ structure, space }: Frame, neighbour: Structure, contact: Contact): Section {
    const strength = Math.min(structure.material.strength, neighbour.material.strength) *
        Math.max(reinforcementOf(structure), reinforcementOf(neighbour));
    const grip = contact.isEmbedded ? 1 : Math.min(gripOf(structure), gripOf(neighbour)), section = new Section();
    section.addPatch(space, contact, 1, strength, grip);
    return section;
}
