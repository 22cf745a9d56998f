import { withRoom } from './arrays';
import { Bounds } from './bounds';
import { Sweep } from './sweep';
import type { Vector } from './vector';

/** The items of an octree: spheres, by index. The arrays may be replaced between calls. */
export interface Spheres {
    readonly position: Float32Array;
    readonly radius: Float32Array;
}

/** Takes an item that a search has reached, and returns how far the search still has to look. */
export type Visitor<Context = void> = (item: number, context: Context) => number;

/** Takes an item that a search has reached, and returns whether to go on. */
export type BoxVisitor<Context> = (item: number, context: Context) => boolean;

const NONE = -1;
/** A leaf splits when it holds more than this, and a branch merges when it holds half of it. */
const LEAF_SIZE = 20;

class Node {
    parent: Node | null = null;
    /** A bit for each child that exists; -1 for a leaf. */
    mask = -1;
    children: (Node | null)[] | null = null;
    /** The first of the items held here: all of a leaf's, and those too large for a branch's children. */
    first = NONE;
    /** Items here and below. */
    count = 0;
    /** No item here or below has a larger radius. */
    reach = 0;

    constructor(readonly x: number, readonly y: number, readonly z: number, readonly half: number) {}

    holds(x: number, y: number, z: number): boolean {
        const { half } = this;
        return Math.abs(x - this.x) <= half && Math.abs(y - this.y) <= half && Math.abs(z - this.z) <= half;
    }

    octantOf(x: number, y: number, z: number): number {
        return (x >= this.x ? 1 : 0) | (y >= this.y ? 2 : 0) | (z >= this.z ? 4 : 0);
    }

    /** A bit for each child whose items could reach into a box. */
    childrenMeeting({ min, max }: Bounds): number {
        const { x, y, z, reach, mask } = this;
        return mask < 0
            ? 0
            : mask &
                ((min.x - reach <= x ? 0x55 : 0) | (max.x + reach >= x ? 0xaa : 0)) &
                ((min.y - reach <= y ? 0x33 : 0) | (max.y + reach >= y ? 0xcc : 0)) &
                ((min.z - reach <= z ? 0x0f : 0) | (max.z + reach >= z ? 0xf0 : 0));
    }

    /** From a point to the nearest place where an item's surface could be. */
    distanceTo(p: Vector): number {
        const x = Math.max(Math.abs(p.x - this.x) - this.half, 0);
        const y = Math.max(Math.abs(p.y - this.y) - this.half, 0);
        const z = Math.max(Math.abs(p.z - this.z) - this.half, 0);
        return Math.sqrt(x * x + y * y + z * z) - this.reach;
    }
}

/**
 * Several loose octrees over one set of spheres, each of which is in at most one of them. Items are
 * filed by their centres, so a move costs a comparison unless it crosses a cell's wall, and cells
 * follow the density, so a search costs much the same for dust and for boulders.
 *
 * Searches take a bit mask of the trees to look in. Their visitors must not change the trees. A visitor is handed
 * the search's `context`, so that it need not be a closure.
 */
export class Octrees {
    private readonly roots: (Node | null)[];
    /** Around everything that has been in each tree since it was last empty. Cells are cubes, and rubble lies flat. */
    private readonly extents: Bounds[];
    private readonly sweep = new Sweep();
    private readonly homes: (Node | null)[] = [];
    private tree = new Uint8Array(0);
    private next = new Int32Array(0);
    private previous = new Int32Array(0);

    constructor(private readonly spheres: Spheres, treeCount: number) {
        this.roots = new Array<Node | null>(treeCount).fill(null);
        this.extents = this.roots.map(() => new Bounds());
    }

    sizeOf(tree: number): number {
        return this.roots[tree]?.count ?? 0;
    }

    /** Adds an item to a tree, or refiles one that has moved. */
    put(item: number, tree: number): void {
        const { position, radius } = this.spheres;
        const x = position[item * 3], y = position[item * 3 + 1], z = position[item * 3 + 2];
        if (item >= this.homes.length) this.reserve(item + 1);
        const home = this.homes[item];
        if (home === null || this.tree[item] !== tree || !home.holds(x, y, z) || radius[item] > home.reach) {
            this.remove(item);
            this.tree[item] = tree;
            this.insert(this.rootHolding(tree, x, y, z), item);
        }
        this.extents[tree].add(x, y, z, radius[item]);
    }

    remove(item: number): void {
        const home = item < this.homes.length ? this.homes[item] : null;
        if (home === null) return;
        this.unlink(home, item);
        let sparse: Node | null = null;
        for (let node: Node | null = home; node !== null; node = node.parent) {
            if (--node.count <= LEAF_SIZE / 2 && node.mask >= 0) sparse = node;
        }
        if (sparse) this.merge(sparse);
        else if (home.count === 0) this.detach(home);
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
        const sweep = this.sweep.aim(start, path, radius);
        for (let tree = 0; tree < this.roots.length; tree++) {
            const root = this.roots[tree];
            if (trees >> tree & 1 && root && sweep.clipTo(this.extents[tree])) this.pathSearch(root, visit, context!);
        }
    }

    private boxSearch<Context>(node: Node, box: Bounds, visit: BoxVisitor<Context>, context: Context): number {
        const { position, radius } = this.spheres;
        const { min, max } = box;
        for (let item = node.first; item !== NONE; item = this.next[item]) {
            const r = radius[item], x = position[item * 3], y = position[item * 3 + 1], z = position[item * 3 + 2];
            if (x + r < min.x || x - r > max.x || z + r < min.z || z - r > max.z) continue;
            if (y + r >= min.y && y - r <= max.y && !visit(item, context)) return item;
        }
        for (let mask = node.childrenMeeting(box); mask !== 0; mask &= mask - 1) {
            const last = this.boxSearch(node.children![lowestBit(mask)]!, box, visit, context);
            if (last !== NONE) return last;
        }
        return NONE;
    }

    private nearSearch(node: Node, point: Vector, range: number, visit: Visitor): number {
        if (node.distanceTo(point) > range) return range;
        const { position, radius } = this.spheres;
        for (let item = node.first; item !== NONE; item = this.next[item]) {
            const x = position[item * 3] - point.x, y = position[item * 3 + 1] - point.y;
            const z = position[item * 3 + 2] - point.z, reach = range + radius[item];
            if (reach >= 0 && x * x + y * y + z * z <= reach * reach) range = visit(item);
        }
        const nearest = node.octantOf(point.x, point.y, point.z);
        for (let i = 0; i < 8 && node.mask > 0; i++) {
            const child = node.children![i ^ nearest];
            if (child) range = this.nearSearch(child, point, range, visit);
        }
        return range;
    }

    private pathSearch<Context>(node: Node, visit: Visitor<Context>, context: Context): void {
        const { sweep } = this;
        let mask;
        // Where the path's box meets only one child, the finer test seldom pays.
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

    private sweepItems<Context>({ first }: Node, visit: Visitor<Context>, context: Context): void {
        const { sweep, next, spheres: { position, radius } } = this, { perLength2, width } = sweep;
        const { x: sx, y: sy, z: sz } = sweep.start, { x: px, y: py, z: pz } = sweep.path;
        for (let item = first; item !== NONE; item = next[item]) {
            let x = position[item * 3] - sx, y = position[item * 3 + 1] - sy, z = position[item * 3 + 2] - sz;
            const along = (x * px + y * py + z * pz) * perLength2, { end } = sweep;
            // Clamped from 0 to `end`, without a branch.
            const t = (end + Math.abs(along) - Math.abs(along - end)) / 2, reach = radius[item] + width;
            x -= px * t;
            y -= py * t;
            z -= pz * t;
            if (x * x + y * y + z * z <= reach * reach) sweep.end = visit(item, context);
        }
    }

    private reserve(count: number): void {
        this.tree = withRoom(this.tree, count);
        this.next = withRoom(this.next, count);
        this.previous = withRoom(this.previous, count);
        while (this.homes.length < count) this.homes.push(null);
    }

    /** The tree's root, doubled toward the point until it holds it. */
    private rootHolding(tree: number, x: number, y: number, z: number): Node {
        let root = this.roots[tree] ?? new Node(Math.round(x), Math.round(y), Math.round(z), 1);
        while (!root.holds(x, y, z)) {
            const parent = offsetNode(root, root.octantOf(x, y, z), root.half, root.half * 2);
            if (root.mask < 0) {
                this.gather(root, parent);
            } else {
                parent.children = noChildren();
                parent.mask = 0;
                attach(parent, parent.octantOf(root.x, root.y, root.z), root);
            }
            parent.count = root.count;
            parent.reach = root.reach;
            root = parent;
        }
        this.roots[tree] = root;
        return root;
    }

    /** Drops the levels that only a stray item needed. */
    private trimRoot(tree: number): void {
        let root = this.roots[tree]!;
        while (root.first === NONE && root.mask > 0 && (root.mask & (root.mask - 1)) === 0) {
            root = root.children![31 - Math.clz32(root.mask)]!;
        }
        root.parent = null;
        this.roots[tree] = root.count > 0 ? root : null;
        if (root.count === 0) this.extents[tree].clear();
    }

    private insert(node: Node, item: number): void {
        const { position } = this.spheres;
        const radius = this.spheres.radius[item];
        for (;;) {
            node.count++;
            if (radius > node.reach) node.reach = radius;
            if (node.mask < 0 || !fitsBelow(node, radius)) break;
            const octant = node.octantOf(position[item * 3], position[item * 3 + 1], position[item * 3 + 2]);
            const half = node.half / 2;
            node = node.children![octant] ?? attach(node, octant, offsetNode(node, octant, half, half));
        }
        this.link(node, item);
        if (node.mask < 0 && node.count > LEAF_SIZE) this.split(node);
    }

    private split(node: Node): void {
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

    private merge(node: Node): void {
        for (const child of node.children!) {
            if (child) this.gather(child, node);
        }
        node.children = null;
        node.mask = -1;
        node.reach = 0;
        for (let item = node.first; item !== NONE; item = this.next[item]) {
            node.reach = Math.max(node.reach, this.spheres.radius[item]);
        }
    }

    /** Moves the items of `from` and its descendants into the list of `to`. */
    private gather(from: Node, to: Node): void {
        for (let item = from.first, next; item !== NONE; item = next) {
            next = this.next[item];
            this.link(to, item);
        }
        if (from.mask < 0) return;
        for (const child of from.children!) {
            if (child) this.gather(child, to);
        }
    }

    private detach(node: Node): void {
        const { parent } = node;
        if (!parent) return;
        const octant = parent.children!.indexOf(node);
        parent.children![octant] = null;
        parent.mask &= ~(1 << octant);
    }

    private link(node: Node, item: number): void {
        this.homes[item] = node;
        this.previous[item] = NONE;
        this.next[item] = node.first;
        if (node.first !== NONE) this.previous[node.first] = item;
        node.first = item;
    }

    private unlink(node: Node, item: number): void {
        const next = this.next[item], previous = this.previous[item];
        if (previous === NONE) node.first = next;
        else this.next[previous] = next;
        if (next !== NONE) this.previous[next] = previous;
        this.homes[item] = null;
    }
}

/** Cells stop shrinking at their items' size, which also bounds the depth when items coincide. */
function fitsBelow(node: Node, radius: number): boolean {
    return node.half > Math.max(radius, 1e-3);
}

function lowestBit(mask: number): number {
    return 31 - Math.clz32(mask & -mask);
}

function noChildren(): (Node | null)[] {
    return [null, null, null, null, null, null, null, null];
}

/** A node whose centre is `offset` from that of `node` on each axis, toward `octant`. */
function offsetNode(node: Node, octant: number, offset: number, half: number): Node {
    return new Node(
        node.x + (octant & 1 ? offset : -offset),
        node.y + (octant & 2 ? offset : -offset),
        node.z + (octant & 4 ? offset : -offset),
        half);
}

function attach(parent: Node, octant: number, child: Node): Node {
    parent.children![octant] = child;
    parent.mask |= 1 << octant;
    child.parent = parent;
    return child;
}
