import { readFileSync } from 'node:fs';

/** What V8 makes as it compiles and optimises: machine code, bytecode, feedback, maps and their lists. */
const COMPILER_TYPES = ['code', 'hidden', 'object shape'];

/**
 * Counts what a program holds, from a snapshot of its heap. Unlike the heap's size, this has nothing of the
 * compiler's in it, so it can be held to a close allowance.
 *
 * @param caches - Names of properties whose values are left out.
 */
export function weighLiveHeap(path, caches) {
    const graph = new HeapGraph(JSON.parse(readFileSync(path, 'utf8')));
    const leftOut = graph.valuesOf(caches), reached = new Set([0]);
    let objects = 0, bytes = 0;
    for (const node of reached) {
        const type = graph.typeOf(node);
        if (type === 'object' || type === 'closure') objects++;
        if (!COMPILER_TYPES.includes(type)) bytes += graph.sizeOf(node);
        graph.forEachEdge(node, (kind, name, target) => kind !== 'weak' && !leftOut.has(target) && reached.add(target));
    }
    return { objects, bytes };
}

/** A heap snapshot as a graph. A node is identified by the index of its first field. */
class HeapGraph {
    constructor({ snapshot: { meta }, nodes, edges, strings }) {
        Object.assign(this, { meta, nodes, edges, strings });
        this.node = indexOf(meta.node_fields);
        this.edge = indexOf(meta.edge_fields);
        this.firstEdges = new Int32Array(nodes.length);
        for (let node = 0, edge = 0; node < nodes.length; node += meta.node_fields.length) {
            this.firstEdges[node] = edge;
            edge += nodes[node + this.node.edge_count] * meta.edge_fields.length;
        }
    }

    typeOf(node) {
        return this.meta.node_types[0][this.nodes[node + this.node.type]];
    }

    sizeOf(node) {
        return this.nodes[node + this.node.self_size];
    }

    /** The nodes that are the value of a property with one of these names. */
    valuesOf(names) {
        const values = new Set();
        const note = (kind, name, target) => kind === 'property' && names.includes(name) && values.add(target);
        for (let node = 0; node < this.nodes.length; node += this.meta.node_fields.length) this.forEachEdge(node, note);
        return values;
    }

    forEachEdge(node, visit) {
        const { meta, edges, strings, edge: field } = this;
        let at = this.firstEdges[node];
        for (let left = this.nodes[node + this.node.edge_count]; left > 0; left--, at += meta.edge_fields.length) {
            const type = meta.edge_types[0][edges[at + field.type]];
            visit(type, strings[edges[at + field.name_or_index]], edges[at + field.to_node]);
        }
    }
}

function indexOf(fields) {
    return Object.fromEntries(fields.map((name, i) => [name, i]));
}
