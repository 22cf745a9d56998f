import { addScaled, subtract, vector } from '../../core/vector';
import type { Contact } from './contacts';
import { findContacts, findTouches } from './contacts';
import type { Frame, LoadNode } from './frame';
import { findAnchorage, strengthOf } from './frame';
import type { LoadGraph } from './load-graph';
import { sectionOf } from './load-graph';
import { clusterOf, departedClusters, loadOf } from './parts';
import { Section } from './section';
import type { Site } from './site';
import type { Structure } from './structure';

/** Where a region was joined to all that has just gone, and what passed there, in newtons. */
export class Scar {
    readonly byNode = new Map<LoadNode, number>();
    /** What passed straight to the anchors. */
    ground = 0;
    total = 0;
    /** In the `LoadSpace`. */
    readonly center = vector();

    constructor(graph: LoadGraph, site: Site) {
        for (const frame of graph.frames.values()) {
            if (frame.structure.departures.length > 0) this.addDepartures(frame, graph, site);
            this.addGoneAnchors(frame, site);
        }
    }

    private addDepartures({ structure, space, nodes }: Frame, { frames }: LoadGraph, site: Site): void {
        const lost = departedClusters(structure), strength = strengthOf(structure);
        const addContact = (node: LoadNode | null, other: Structure, contact: Contact): void =>
            this.add(node, sectionOf(space, structure, other, contact), loadOf(structure, contact.cluster));
        for (const cluster of lost) {
            for (const bond of cluster.rim) {
                const [node] = [bond.a, bond.b].flatMap(piece => nodes.get(clusterOf(structure, piece)!) ?? []);
                if (!node) continue;
                this.add(node, new Section().addPatch(space, bond, 1, strength, 1), loadOf(structure, cluster));
            }
        }
        for (const neighbour of site.neighboursOf(structure).filter(each => frames.has(each))) {
            for (const [cluster, contacts] of findTouches(structure, neighbour, lost)) {
                for (const each of contacts) addContact(frames.get(neighbour)!.nodes.get(cluster)!, neighbour, each);
            }
        }
        for (const contact of findAnchorage(structure, site.anchorsOf(structure, false), lost)) {
            addContact(null, structure, contact);
        }
    }

    private addGoneAnchors({ structure, space, nodes }: Frame, site: Site): void {
        for (const obstacle of site.goneAnchorsOf(structure)) {
            for (const contact of findContacts(structure, obstacle, nodes.keys())) {
                const node = nodes.get(contact.cluster)!, section = sectionOf(space, structure, structure, contact);
                for (const end of [node, null]) this.add(end, section, node.load);
            }
        }
    }

    /** @param node - Null for the anchors. */
    private add(node: LoadNode | null, section: Section, load: number): void {
        const place = section.center, { center } = this;
        const carried = load * section.greatestCapacity;
        if (node) this.byNode.set(node, (this.byNode.get(node) ?? 0) + carried);
        else this.ground += carried;
        this.total += carried;
        if (carried > 0) addScaled(center, center, subtract(place, place, center), carried / this.total);
    }
}
