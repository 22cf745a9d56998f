import {
    HUGE, add, allX, allY, allZ, greater, greatestOf, laneEqualTo, leastOf, lesser, splat, sub, withW, xOf
} from '../math/simd';
import { LIST_BYTES, List } from './list';
import { allocate, free } from './memory';

/** The boxes of four children, one in each lane. An unused lane's box is inside out. */
@unmanaged
class Node {
    minX: v128;
    minY: v128;
    minZ: v128;
    maxX: v128;
    maxY: v128;
    maxZ: v128;
}

const NODE_BYTES = 96;
const MAX_LEVELS = 12;

/** Nodes that a query has yet to visit: the level in the low 4 bits, and above them the index. */
const stack = memory.data(4 * 4 * MAX_LEVELS);
/** During a rebuild: the centres of the leaves, each with its old index in W. */
const centers = changetype<List<v128>>(memory.data(LIST_BYTES));

/**
 * A bounding volume hierarchy of four children to a node, packed with no pointers: node `i` of a level holds the boxes
 * of entries `4i` to `4i + 3` of the level below. Leaves keep their places as they move, and boxes above them only
 * grow, so the tree slowly gets worse until `rebuild` sorts it again. Zeroed memory is an empty one.
 */
@unmanaged
export class Tree {
    /** By leaf, what it stands for; 0 where a leaf has been removed. */
    items: usize;
    nodes: usize;
    capacity: i32;
    levelCount: i32;
    /** Leaves, the removed ones included. */
    count: i32;
    /** Since the last rebuild: the leaves that were added, and the nodes that queries have visited. */
    added: i32;
    visits: i32;
    isSorted: bool;

    itemAt(leaf: i32): usize {
        return load<usize>(this.items + <usize>leaf * 4);
    }

    get isFull(): bool {
        return this.count === this.capacity;
    }

    /** Whether queries have cost so much more than a rebuild would, or are about to. */
    get isWorn(): bool {
        return !this.isSorted && (this.added > 32 + this.count / 8 || this.visits > 1000 + this.count * 100);
    }

    /** Returns the new leaf. The tree must not be full. */
    add(item: usize, min: v128, max: v128): i32 {
        const leaf = this.count++;
        this.added++;
        store<usize>(this.items + <usize>leaf * 4, item);
        this.move(leaf, min, max);
        return leaf;
    }

    move(leaf: i32, min: v128, max: v128): void {
        this.isSorted = false;
        setBox(this.levelAt(0), leaf, min, max);
        for (let level = 1, index = leaf >> 2; level < this.levelCount; level++, index >>= 2) {
            const nodes = this.levelAt(level), oldMin = minAt(nodes, index), oldMax = maxAt(nodes, index);
            if ((i32x4.bitmask(v128.or(f32x4.lt(min, oldMin), f32x4.gt(max, oldMax))) & 7) === 0) return;
            setBox(nodes, index, lesser(min, oldMin), greater(max, oldMax));
        }
    }

    remove(leaf: i32): void {
        this.isSorted = false;
        store<usize>(this.items + <usize>leaf * 4, 0);
        setBox(this.levelAt(0), leaf, splat(HUGE), splat(-HUGE));
    }

    /** Adds to `found` the items whose boxes meet a box. */
    query(min: v128, max: v128, found: List<usize>): void {
        if (this.count === 0) return;
        const minX = allX(min), minY = allY(min), minZ = allZ(min);
        const maxX = allX(max), maxY = allY(max), maxZ = allZ(max);
        let top = stack + 4, visits = 0;
        store<i32>(stack, this.levelCount - 1);
        for (; top > stack; visits++) {
            top -= 4;
            const entry = load<i32>(top), level = entry & 15, index = entry >> 4;
            const node = changetype<Node>(this.levelAt(level) + <usize>index * NODE_BYTES);
            const inX = v128.and(f32x4.le(node.minX, maxX), f32x4.le(minX, node.maxX));
            const inY = v128.and(f32x4.le(node.minY, maxY), f32x4.le(minY, node.maxY));
            const inZ = v128.and(f32x4.le(node.minZ, maxZ), f32x4.le(minZ, node.maxZ));
            for (let lanes = i32x4.bitmask(v128.and(v128.and(inX, inY), inZ)); lanes !== 0; lanes &= lanes - 1) {
                const child = index * 4 + ctz(lanes);
                if (level === 0) {
                    found.push(this.itemAt(child));
                } else {
                    store<i32>(top, child << 4 | (level - 1));
                    top += 4;
                }
            }
        }
        if (!this.isSorted) this.visits += visits;
    }

    /** Drops the removed leaves, sorts the others so that neighbours share nodes, and leaves room for `spare` more. */
    rebuild(spare: i32): void {
        const oldItems = this.items, oldNodes = this.nodes, oldCapacity = this.capacity;
        const oldLeaves = oldCapacity > 0 ? this.levelAt(0) : 0;
        centers.size = 0;
        for (let leaf = 0; leaf < this.count; leaf++) {
            if (this.itemAt(leaf) === 0) continue;
            centers.push(withW(add(minAt(oldLeaves, leaf), maxAt(oldLeaves, leaf)), <f32>leaf));
        }
        sortByPlace(0, centers.size);

        this.reserve(centers.size + spare);
        this.count = centers.size;
        for (let leaf = 0; leaf < this.count; leaf++) {
            const old = <i32>load<f32>(centers.addressAt(leaf), 12);
            store<usize>(this.items + <usize>leaf * 4, load<usize>(oldItems + <usize>old * 4));
            setBox(this.levelAt(0), leaf, minAt(oldLeaves, old), maxAt(oldLeaves, old));
        }
        for (let level = 1; level < this.levelCount; level++) this.fitLevel(level);
        this.added = this.visits = 0;
        this.isSorted = true;
        freeArrays(oldItems, oldNodes, oldCapacity);
    }

    destroy(): void {
        freeArrays(this.items, this.nodes, this.capacity);
    }

    /** The nodes of a level. The array starts with the address of each level. */
    private levelAt(level: i32): usize {
        return load<usize>(this.nodes + <usize>level * 4);
    }

    /** Takes new arrays, with every box empty. */
    private reserve(capacity: i32): void {
        this.capacity = max(capacity, 4);
        this.items = allocate(this.capacity * 4);
        this.nodes = allocate(nodeBytesFor(this.capacity));
        this.levelCount = 0;
        let node = this.nodes + MAX_LEVELS * 4;
        for (let count = this.capacity; count > 1;) {
            count = (count + 3) >> 2;
            store<usize>(this.nodes + <usize>this.levelCount * 4, node);
            this.levelCount++;
            for (let i = 0; i < count; i++, node += NODE_BYTES) empty(changetype<Node>(node));
        }
    }

    private fitLevel(level: i32): void {
        const children = this.levelAt(level - 1), parents = this.levelAt(level);
        const count = ((this.count - 1) >> level * 2) + 1;
        for (let i = 0; i < count; i++) {
            const child = changetype<Node>(children + <usize>i * NODE_BYTES);
            const min = f32x4(xOf(leastOf(child.minX)), xOf(leastOf(child.minY)), xOf(leastOf(child.minZ)), 0);
            const max = f32x4(xOf(greatestOf(child.maxX)), xOf(greatestOf(child.maxY)), xOf(greatestOf(child.maxZ)), 0);
            setBox(parents, i, min, max);
        }
    }
}

function nodeBytesFor(capacity: i32): i32 {
    return MAX_LEVELS * 4 + (capacity / 3 + MAX_LEVELS) * NODE_BYTES;
}

function freeArrays(items: usize, nodes: usize, capacity: i32): void {
    free(items, capacity * 4);
    free(nodes, nodeBytesFor(capacity));
}

function empty(node: Node): void {
    node.minX = node.minY = node.minZ = splat(HUGE);
    node.maxX = node.maxY = node.maxZ = splat(-HUGE);
}

function laneAt(nodes: usize, index: i32): usize {
    return nodes + <usize>((index >> 2) * NODE_BYTES + (index & 3) * 4);
}

function minAt(nodes: usize, index: i32): v128 {
    const lane = laneAt(nodes, index);
    return f32x4(load<f32>(lane), load<f32>(lane, 16), load<f32>(lane, 32), 0);
}

function maxAt(nodes: usize, index: i32): v128 {
    return minAt(nodes + 48, index);
}

function setBox(nodes: usize, index: i32, min: v128, max: v128): void {
    setCorner(laneAt(nodes, index), min);
    setCorner(laneAt(nodes, index) + 48, max);
}

function setCorner(lane: usize, corner: v128): void {
    v128.store_lane<f32>(lane, corner, 0);
    v128.store_lane<f32>(lane, corner, 1, 16);
    v128.store_lane<f32>(lane, corner, 2, 32);
}

/** Splits a range of `centers` on its longest axis, always between whole subtrees, until each four are neighbours. */
function sortByPlace(first: i32, end: i32): void {
    const count = end - first;
    if (count <= 4) return;
    let min = splat(HUGE), max = splat(-HUGE);
    for (let i = first; i < end; i++) {
        min = lesser(min, centers.at(i));
        max = greater(max, centers.at(i));
    }
    const extent = withW(sub(max, min), -1);
    const subtree = 1 << ((31 - clz(count - 1)) & ~1), subtrees = (count + subtree - 1) / subtree;
    const middle = first + (subtrees + 1) / 2 * subtree;
    partition(first, end - 1, middle, laneEqualTo(extent, greatestOf(extent)));
    sortByPlace(first, middle);
    sortByPlace(middle, end);
}

/** Quickselect: afterwards no centre before `middle` is further along the axis than any from there on. */
function partition(first: i32, last: i32, middle: i32, axis: i32): void {
    const keys = centers.data + <usize>axis * 4;
    while (first < last) {
        const pivot = load<f32>(keys + <usize>middle * 16);
        let low = first, high = last;
        while (low <= high) {
            while (load<f32>(keys + <usize>low * 16) < pivot) low++;
            while (load<f32>(keys + <usize>high * 16) > pivot) high--;
            if (low > high) break;
            const center = centers.at(low);
            centers.set(low++, centers.at(high));
            centers.set(high--, center);
        }
        if (high < middle) first = low;
        if (middle < low) last = high;
    }
}
