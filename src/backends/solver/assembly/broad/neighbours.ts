// The trees of fat boxes, and the search for the bodies whose boxes meet a body's own.
import { Role } from '../../layout';
import { Body, BodyFlag, NO_LEAF } from '../data/body';
import { bodyTree, colliderTree } from '../data/world';
import { add, sub } from '../math/simd';
import { LIST_BYTES, List } from '../store/list';
import { addressOf } from '../store/memory';
import { Tree } from '../store/tree';
import { fatShapesMeet } from './fat-box';

/** What the last search has found. */
export const found = changetype<List<Body>>(memory.data(LIST_BYTES));

export function canCollide(a: Body, b: Body): bool {
    return (a.filter & b.filter >> 16) !== 0 && (b.filter & a.filter >> 16) !== 0;
}

/** @inline */
export function wantsPair(body: Body, other: Body): bool {
    return fatShapesMeet(body.fatCenter, body.fatHalf, other) && other !== body && !other.has(BodyFlag.Unpaired) &&
        (body.isDynamic || other.isDynamic) && canCollide(body, other);
}

export function findNear(body: Body): void {
    found.size = 0;
    search(bodyTree, body);
    if (body.isDynamic) search(colliderTree, body);
}

export function findCollidersNear(body: Body): void {
    found.size = 0;
    search(colliderTree, body);
}

export function addLeaf(body: Body): void {
    const tree = treeOf(body);
    if (tree.isFull) rebuild(tree, tree.count + 16);
    body.leaf = tree.add(addressOf(body), sub(body.fatCenter, body.fatHalf), add(body.fatCenter, body.fatHalf));
}

export function moveLeaf(body: Body): void {
    treeOf(body).move(body.leaf, sub(body.fatCenter, body.fatHalf), add(body.fatCenter, body.fatHalf));
}

export function removeLeaf(body: Body): void {
    if (body.leaf !== NO_LEAF) treeOf(body).remove(body.leaf);
    body.leaf = NO_LEAF;
}

/** Spares the tree of bodies from growing again and again, when many are about to be added. */
export function reserveLeaves(count: i32): void {
    if (bodyTree.count + count > bodyTree.capacity) rebuild(bodyTree, count + (bodyTree.count + count) / 4);
}

export function rebuildWornTrees(): void {
    if (bodyTree.isWorn) rebuild(bodyTree, bodyTree.count / 4);
    if (colliderTree.isWorn) rebuild(colliderTree, colliderTree.count / 4);
}

function search(tree: Tree, body: Body): void {
    tree.query(sub(body.fatCenter, body.fatHalf), add(body.fatCenter, body.fatHalf), changetype<List<usize>>(found));
}

function treeOf(body: Body): Tree {
    return body.role === Role.Collider ? colliderTree : bodyTree;
}

function rebuild(tree: Tree, spare: i32): void {
    tree.rebuild(spare);
    for (let leaf = 0; leaf < tree.count; leaf++) changetype<Body>(tree.itemAt(leaf)).leaf = leaf;
}
