import { withRoom } from './arrays';
import { Bounds } from './bounds';
import { OctreeSweep } from './octree-sweep';
import type { Vector } from './vector';

/** The items of an octree: spheres, by index. The arrays may be replaced between calls. */
interface Spheres {
    readonly position: Float32Array;
    readonly radius: Float32Array;
}

/** Takes an item that a search has reached, and returns how far the search still has to look. */
export type Visitor<Context = void> = (item: number, context: Context) => number;

/** Takes an item that a search has reached, and returns whether to go on. */
export type BoxVisitor<Context> = (item: number, context: Context) => boolean;

const NONE = -1;
/** A leaf splits when it has more items than this. A branch merges into a leaf when it is down to half as many. */
const LEAF_SIZE = 20;

class OctreeNode {
    parent: OctreeNode | null = null;
    /** A bit for each child that exists; -1 for a leaf. */
    mask = -1;
    children: (OctreeNode | null)[] | null = null;
    /** The head of the list of this node's own items. A branch keeps only those too large for its children. */
    first = NONE;
    /** Items here and below. */
    count = 0;
    /** No item here or below has a larger radius. */
    maxRadius = 0;

    constructor(readonly x: number, readonly y: number, readonly z: number, readonly half: number) {}

    contains(x: number, y: number, z: number): boolean {
        const { half } = this;
        return Math.abs(x - this.x) <= half && Math.abs(y - this.y) <= half && Math.abs(z - this.z) <= half;
    }

    octantOf(x: number, y: number, z: number): number {
        return (x >= this.x ? 1 : 0) | (y >= this.y ? 2 : 0) | (z >= this.z ? 4 : 0);
    }

    /** A bit for each child whose items could reach into a box. */
    childrenMeeting({ min, max }: Bounds): number {
        const { x, y, z, maxRadius, mask } = this;
        return mask < 0
            ? 0
            : mask &
                ((min.x - maxRadius <= x ? 0x55 : 0) | (max.x + maxRadius >= x ? 0xaa : 0)) &
                ((min.y - maxRadius <= y ? 0x33 : 0) | (max.y + maxRadius >= y ? 0xcc : 0)) &
                ((min.z - maxRadius <= z ? 0x0f : 0) | (max.z + maxRadius >= z ? 0xf0 : 0));
    }

    /** A lower bound on the distance from a point to the surface of any item here or below. */
    distanceTo(p: Vector): number {
        const x = Math.max(Math.abs(p.x - this.x) - this.half, 0);
        const y = Math.max(Math.abs(p.y - this.y) - this.half, 0);
        const z = Math.max(Math.abs(p.z - this.z) - this.half, 0);
        return Math.sqrt(x * x + y * y + z * z) - this.maxRadius;
    }
}

/**
 * Several loose octrees over one set of spheres, each of which is in at most one tree. An item belongs to the cell that
 * contains its centre, so a move within a cell costs only a comparison. Cells are small where items are dense, so a
 * search costs much the same among small items as among large ones.
 *
 * A search takes a bit mask of the trees to look in. Its visitor must not change the trees. The visitor is handed the
 * search's `context`, so that it need not be a closure.
 */
export class Octrees {
    private readonly roots: (OctreeNode | null)[];
    /**
     * By tree: the bounds of all that it has held since it was last empty. These reject searches that the cells would
     * not, since cells are cubes and items on the ground form a thin layer.
     */
    private readonly extents: Bounds[];
    private readonly sweep = new OctreeSweep();
    /** By item: its node, its tree, and its neighbours in the node's list. */
    private readonly nodeOf: (OctreeNode | null)[] = [];
    private tree = new Uint8Array(0);
    private next = new Int32Array(0);
    private previous = new Int32Array(0);

    constructor(private readonly spheres: Spheres, treeCount: number) {
        this.roots = new Array<OctreeNode | null>(treeCount).fill(null);
        this.extents = this.roots.map(() => new Bounds());
    }

    sizeOf(tree: number): number {
        return this.roots[tree]?.count ?? 0;
    }

    /** Adds an item to a tree, or updates one whose sphere has changed. */
    put(item: number, tree: number): void {
        const { position, radius } = this.spheres;
        const x = position[item * 3], y = position[item * 3 + 1], z = position[item * 3 + 2];
        if (item >= this.nodeOf.length) this.reserve(item + 1);
        const owner = this.nodeOf[item];
        if (owner === null || this.tree[item] !== tree || !owner.contains(x, y, z) || radius[item] > owner.maxRadius) {
            this.remove(item);
            this.tree[item] = tree;
            this.insert(this.rootContaining(tree, x, y, z), item);
        }
        this.extents[tree].add(x, y, z, radius[item]);
    }

    remove(item: number): void {
        const owner = item < this.nodeOf.length ? this.nodeOf[item] : null;
        if (owner === null) return;
        this.unlink(owner, item);
        let highestSparse: OctreeNode | null = null;
        for (let node: OctreeNode | null = owner; node !== null; node = node.parent) {
            if (--node.count <= LEAF_SIZE / 2 && node.mask >= 0) highestSparse = node;
        }
        if (highestSparse) this.merge(highestSparse);
        else if (owner.count === 0) this.detach(owner);
        this.trimRoot(this.tree[item]);
    }

    /** Visits the items whose bounding cubes meet a box. Returns the item at which the visitor stopped, or -1. */
    searchBox<Context>(trees: number, box: Bounds, visit: BoxVisitor<Context>, context?: Context): number {
        for (let tree = 0; tree < this.roots.length; tree++) {
            const root = this.roots[tree];
            if (!(trees >> tree & 1 && root && this.extents[tree].intersects(box))) continue;
            const last = this.boxSearch(root, box, visit, context!);
            if (last !== NONE) return last;
        }
        return NONE;
    }

    /** Visits the items whose spheres come within `range` of a point, roughly nearest first. */
    searchNear(trees: number, point: Vector, range: number, visit: Visitor): void {
        for (let tree = 0; tree < this.roots.length; tree++) {
            const root = this.roots[tree];
            if (trees >> tree & 1 && root) range = this.nearSearch(root, point, range, visit);
        }
    }

    /**
     * Visits the items whose spheres are met by a sphere that moves from `start` by `path`, roughly
     * in order. The visitor returns the fraction of the path that is still of interest.
     */
    searchPath<Context>(
        trees: number, start: Vector, path: Vector, radius: number, visit: Visitor<Context>, context?: Context
    ): void {
        const sweep = this.sweep.reset(start, path, radius);
        for (let tree = 0; tree < this.roots.length; tree++) {
            const root = this.roots[tree];
            if (trees >> tree & 1 && root && sweep.clipTo(this.extents[tree])) this.pathSearch(root, visit, context!);
        }
    }

    private boxSearch<Context>(node: OctreeNode, box: Bounds, visit: BoxVisitor<Context>, context: Context): number {
        const { position, radius } = this.spheres;
        const { min, max } = box;
        for (let item = node.first; item !== NONE; item = this.next[item]) {
            const r = radius[item];
            const x = position[item * 3], y = position[item * 3 + 1], z = position[item * 3 + 2];
            if (x + r < min.x || x - r > max.x || z + r < min.z || z - r > max.z) continue;
            if (y + r >= min.y && y - r <= max.y && !visit(item, context)) return item;
        }
        for (let mask = node.childrenMeeting(box); mask !== 0; mask &= mask - 1) {
            const last = this.boxSearch(node.children![lowestBit(mask)]!, box, visit, context);
            if (last !== NONE) return last;
        }
        return NONE;
    }

    private nearSearch(node: OctreeNode, point: Vector, range: number, visit: Visitor): number {
        if (node.distanceTo(point) > range) return range;
        const { position, radius } = this.spheres;
        for (let item = node.first; item !== NONE; item = this.next[item]) {
            const x = position[item * 3] - point.x, y = position[item * 3 + 1] - point.y;
            const z = position[item * 3 + 2] - point.z;
            const limit = range + radius[item];
            if (limit >= 0 && x * x + y * y + z * z <= limit * limit) range = visit(item);
        }
        const nearest = node.octantOf(point.x, point.y, point.z);
        for (let i = 0; i < 8 && node.mask > 0; i++) {
            const child = node.children![i ^ nearest];
            if (child) range = this.nearSearch(child, point, range, visit);
        }
        return range;
    }

    private pathSearch<Context>(node: OctreeNode, visit: Visitor<Context>, context: Context): void {
        const { sweep } = this;
        let mask;
        // While the sweep's box meets only one child, descend without `crosses`, which would seldom reject it.
        for (;; node = node.children![lowestBit(mask)]!) {
            if (node.first !== NONE) this.sweepItems(node, visit, context);
            mask = node.childrenMeeting(sweep.box);
            if (mask === 0) return;
            if ((mask & (mask - 1)) !== 0) break;
        }
        for (let i = 0; i < 8; i++) {
            const octant = i ^ sweep.firstOctant;
            if (mask >> octant & 1 && sweep.crosses(node.children![octant]!)) {
                this.pathSearch(node.children![octant]!, visit, context);
            }
        }
    }

    private sweepItems<Context>({ first }: OctreeNode, visit: Visitor<Context>, context: Context): void {
        const { sweep, next, spheres: { position, radius } } = this;
        const { inverseLength2, radius: sweepRadius } = sweep;
        const { x: sx, y: sy, z: sz } = sweep.start;
        const { x: px, y: py, z: pz } = sweep.path;
        for (let item = first; item !== NONE; item = next[item]) {
            let x = position[item * 3] - sx, y = position[item * 3 + 1] - sy, z = position[item * 3 + 2] - sz;
            const along = (x * px + y * py + z * pz) * inverseLength2;
            const { end } = sweep;
            // Clamped from 0 to `end`, without a branch.
            const t = (end + Math.abs(along) - Math.abs(along - end)) / 2;
            const limit = radius[item] + sweepRadius;
            x -= px * t;
            y -= py * t;
            z -= pz * t;
            if (x * x + y * y + z * z <= limit * limit) sweep.end = visit(item, context);
        }
    }

    private reserve(count: number): void {
        this.tree = withRoom(this.tree, count);
        this.next = withRoom(this.next, count);
        this.previous = withRoom(this.previous, count);
        while (this.nodeOf.length < count) this.nodeOf.push(null);
    }

    /** The tree's root, doubled in size toward a point until it contains that point. */
    private rootContaining(tree: number, x: number, y: number, z: number): OctreeNode {
        let root = this.roots[tree] ?? new OctreeNode(Math.round(x), Math.round(y), Math.round(z), 1);
        while (!root.contains(x, y, z)) {
            const parent = offsetNode(root, root.octantOf(x, y, z), root.half, root.half * 2);
            if (root.mask < 0) {
                this.moveItems(root, parent);
            } else {
                parent.children = noChildren();
                parent.mask = 0;
                attach(parent, parent.octantOf(root.x, root.y, root.z), root);
            }
            parent.count = root.count;
            parent.maxRadius = root.maxRadius;
            root = parent;
        }
        this.roots[tree] = root;
        return root;
    }

    /** Drops the top levels that have only one child, as a far-off item leaves behind when it is removed. */
    private trimRoot(tree: number): void {
        let root = this.roots[tree]!;
        while (root.first === NONE && root.mask > 0 && (root.mask & (root.mask - 1)) === 0) {
            root = root.children![lowestBit(root.mask)]!;
        }
        root.parent = null;
        this.roots[tree] = root.count > 0 ? root : null;
        if (root.count === 0) this.extents[tree].clear();
    }

    private insert(node: OctreeNode, item: number): void {
        const { position } = this.spheres;
        const radius = this.spheres.radius[item];
        for (;;) {
            node.count++;
            if (radius > node.maxRadius) node.maxRadius = radius;
            if (node.mask < 0 || !fitsBelow(node, radius)) break;
            const octant = node.octantOf(position[item * 3], position[item * 3 + 1], position[item * 3 + 2]);
            const half = node.half / 2;
            node = node.children![octant] ?? attach(node, octant, offsetNode(node, octant, half, half));
        }
        this.link(node, item);
        if (node.mask < 0 && node.count > LEAF_SIZE) this.split(node);
    }

    private split(node: OctreeNode): void {
        let item = node.first;
        node.children = noChildren();
        node.mask = node.count = 0;
        node.first = NONE;
        while (item !== NONE) {
            const next = this.next[item];
            this.insert(node, item);
            item = next;
        }
    }

    private merge(node: OctreeNode): void {
        for (const child of node.children!) {
            if (child) this.moveItems(child, node);
        }
        node.children = null;
        node.mask = -1;
        node.maxRadius = 0;
        for (let item = node.first; item !== NONE; item = this.next[item]) {
            node.maxRadius = Math.max(node.maxRadius, this.spheres.radius[item]);
        }
    }

    /** Moves the items of `from` and its descendants into the list of `to`. */
    private moveItems(from: OctreeNode, to: OctreeNode): void {
        for (let item = from.first, next; item !== NONE; item = next) {
            next = this.next[item];
            this.link(to, item);
        }
        if (from.mask < 0) return;
        for (const child of from.children!) {
            if (child) this.moveItems(child, to);
        }
    }

    private detach(node: OctreeNode): void {
        const { parent } = node;
        if (!parent) return;
        const octant = parent.children!.indexOf(node);
        parent.children![octant] = null;
        parent.mask &= ~(1 << octant);
    }

    private link(node: OctreeNode, item: number): void {
        this.nodeOf[item] = node;
        this.previous[item] = NONE;
        this.next[item] = node.first;
        if (node.first !== NONE) this.previous[node.first] = item;
        node.first = item;
    }

    private unlink(node: OctreeNode, item: number): void {
        const next = this.next[item], previous = this.previous[item];
        if (previous === NONE) node.first = next;
        else this.next[previous] = next;
        if (next !== NONE) this.previous[next] = previous;
        this.nodeOf[item] = null;
    }
}

/** Whether an item may go into a child. Cells stop at their items' size, which bounds the depth if items coincide. */
function fitsBelow(node: OctreeNode, radius: number): boolean {
    return node.half > Math.max(radius, 1e-3);
}

function lowestBit(mask: number): number {
    return 31 - Math.clz32(mask & -mask);
}

function noChildren(): (OctreeNode | null)[] {
    return [null, null, null, null, null, null, null, null];
}

/** A node whose centre is `offset` from that of `node` on each axis, toward `octant`. */
function offsetNode(node: OctreeNode, octant: number, offset: number, half: number): OctreeNode {
    return new OctreeNode(
        node.x + (octant & 1 ? offset : -offset),
        node.y + (octant & 2 ? offset : -offset),
        node.z + (octant & 4 ? offset : -offset),
        half);
}

function attach(parent: OctreeNode, octant: number, child: OctreeNode): OctreeNode {
    parent.children![octant] = child;
    parent.mask |= 1 << octant;
    child.parent = parent;
    return child;
}
