// Sorts the step's manifolds into batches. Those of one colour share no dynamic body, so any four of them make a batch.
import { Role } from '../../layout';
import { Body, BodyFlag } from '../data/body';
import { Manifold, NO_POINT } from '../data/manifold';
import { activeManifolds, environment } from '../data/world';
import { splat, sub } from '../math/simd';
import { IDENTITY, UNIT_Y, dot } from '../math/vector';
import { LIST_BYTES, List } from '../store/list';
import { PREFETCH_RUN, allocate, prefetch } from '../store/memory';
import { Batch, BatchKind } from './batch';
import { noteBlow } from './bracing';
import { noteColumn } from './columns';
import { passOnLoad } from './loads';
import { noteOverlap } from './parting';

/** A body's 32 bits of colours, for each kind of batch in turn. */
const BODY_COLORS: u32 = 0x000fffff;
const MOVER_COLORS: u32 = 0x00f00000;
const FIXED_COLORS: u32 = 0xff000000;
/** Each kind also has a colour for the manifolds that find none free. Those get a batch each. */
const COLOR_COUNT = 35;
/** A batch costs as much as its manifold with the most points, so each colour has a bin for each number of them. */
const BIN_COUNT = COLOR_COUNT * 4;

/** By bin: how many manifolds it has, and then where in `sorted` the next one goes. */
const places = memory.data(BIN_COUNT * 4);
const sorted = changetype<List<Manifold>>(memory.data(LIST_BYTES));

/** Batches are the solver's largest data. They fill pages, since one array would waste as much again as it grew. */
const PAGE_BYTES = 32768;
const pages = changetype<List<usize>>(memory.data(LIST_BYTES));
let pagesUsed = 0;
let bytesLeft = 0;
/** Its `next` is the first batch. */
const head = changetype<Batch>(memory.data(64, 16));
let lastBatch = head;

/** What fills the lanes that a batch has left over: a contact that never touches. */
const spareBody = changetype<Body>(memory.data(<i32>offsetof<Body>(), 16));
const spareManifold = changetype<Manifold>(memory.data(<i32>offsetof<Manifold>(), 16));
spareBody.rotation = IDENTITY;
spareBody.inverseMass = splat(1);
spareManifold.a = spareManifold.b = spareBody;
spareManifold.normal = UNIT_Y;
spareManifold.separations = splat(NO_POINT);

export function firstBatch(): Batch {
    return head.next;
}

/** Whether all that a body touches in this step stands still. */
export function touchesOnlyFixed(body: Body): bool {
    return (body.colors & ~FIXED_COLORS) === 0;
}

export function makeBatches(): void {
    memory.fill(places, 0, BIN_COUNT * 4);
    for (let i = 0; i < activeManifolds.size; i++) {
        if (i % PREFETCH_RUN === 0) prefetchRun(i);
        const manifold = activeManifolds.at(i);
        openManifold(manifold);
        manifold.bin = takeColor(manifold) * 4 + manifold.count - 1;
        takePlace(manifold.bin);
    }
    sortByBin();

    pagesUsed = bytesLeft = 0;
    lastBatch = head;
    for (let color = 0, first = 0; color < COLOR_COUNT; color++) {
        const end = load<i32>(places + <usize>(color * 4 + 3) * 4), width = isOverflow(color) ? 1 : 4;
        for (; first < end; first = min(first + width, end)) addBatch(kindOf(color), first, min(first + width, end));
    }
    lastBatch.next = changetype<Batch>(0);
}

function prefetchRun(first: i32): void {
    for (let i = first; i < min(first + PREFETCH_RUN, activeManifolds.size); i++) {
        const manifold = activeManifolds.at(i);
        prefetch(manifold, offsetof<Manifold>('normal'));
        prefetch(manifold.a);
        prefetch(manifold.b);
    }
}

/** Makes B the body that is sure to be moved, and notes what the step changes. */
function openManifold(manifold: Manifold): void {
    if (!manifold.b.isFree || manifold.a.has(BodyFlag.Coarse)) manifold.flip();
    const a = manifold.a, b = manifold.b;
    if (kindOfManifold(manifold) !== BatchKind.OnFixed) a.flags |= BodyFlag.HasContacts;
    b.flags |= BodyFlag.HasContacts;
    manifold.closingSpeed = dot(sub(a.velocity, b.velocity), manifold.normal);
    if (b.has(BodyFlag.Coarse)) return;
    const upward = dot(manifold.normal, environment.up);
    noteOverlap(manifold);
    if (manifold.plough) return;
    passOnLoad(manifold, upward);
    noteColumn(manifold, upward);
    noteBlow(manifold, upward);
}

function kindOfManifold(manifold: Manifold): BatchKind {
    if (manifold.isMutual) return BatchKind.BetweenBodies;
    const a = manifold.a;
    const isMoving = a.has(BodyFlag.Awake) && (a.role === Role.Collider || manifold.plough === a);
    return isMoving ? BatchKind.OnMover : BatchKind.OnFixed;
}

function takeColor(manifold: Manifold): i32 {
    const a = manifold.a, b = manifold.b, kind = kindOfManifold(manifold), isBetweenBodies = manifold.isMutual;
    const palette = isBetweenBodies ? BODY_COLORS : kind === BatchKind.OnMover ? MOVER_COLORS : FIXED_COLORS;
    const free = palette & ~(b.colors | (isBetweenBodies ? a.colors : 0));
    if (free === 0) return 32 - <i32>clz(palette) + kind;
    const bit = free & -free;
    b.colors |= bit;
    if (isBetweenBodies) a.colors |= bit;
    return <i32>ctz(bit) + kind;
}

function kindOf(color: i32): i32 {
    return color <= 20 ? BatchKind.BetweenBodies : color <= 25 ? BatchKind.OnMover : BatchKind.OnFixed;
}

function isOverflow(color: i32): bool {
    return color === COLOR_COUNT - 1 || kindOf(color + 1) !== kindOf(color);
}

/** Counts one more for a bin, and returns the count before. */
function takePlace(bin: i32): i32 {
    const address = places + <usize>bin * 4, place = load<i32>(address);
    store<i32>(address, place + 1);
    return place;
}

function sortByBin(): void {
    for (let bin = 0, start = 0; bin < BIN_COUNT; bin++) {
        const address = places + <usize>bin * 4, count = load<i32>(address);
        store<i32>(address, start);
        start += count;
    }
    sorted.size = 0;
    sorted.extend(activeManifolds.size);
    for (let i = 0; i < activeManifolds.size; i++) {
        const manifold = activeManifolds.at(i);
        sorted.set(takePlace(manifold.bin), manifold);
    }
}

function addBatch(kind: i32, first: i32, end: i32): void {
    const m0 = sorted.at(first), m1 = manifoldAt(first + 1, end);
    const m2 = manifoldAt(first + 2, end), m3 = manifoldAt(first + 3, end);
    const pointCount = max(max(m0.count, m1.count), max(m2.count, m3.count));
    const batch = appendBatch(Batch.bytesFor(pointCount));
    batch.kind = kind;
    batch.pointCount = pointCount;
    batch.manifold0 = m0;
    batch.manifold1 = m1;
    batch.manifold2 = m2;
    batch.manifold3 = m3;
    batch.a0 = m0.a;
    batch.a1 = m1.a;
    batch.a2 = m2.a;
    batch.a3 = m3.a;
    batch.b0 = m0.b;
    batch.b1 = m1.b;
    batch.b2 = m2.b;
    batch.b3 = m3.b;
}

function appendBatch(bytes: i32): Batch {
    if (bytes > bytesLeft) {
        if (pagesUsed++ === pages.size) pages.push(allocate(PAGE_BYTES));
        bytesLeft = PAGE_BYTES;
    }
    lastBatch.next = changetype<Batch>(pages.at(pagesUsed - 1) + <usize>(PAGE_BYTES - bytesLeft));
    bytesLeft -= bytes;
    return lastBatch = lastBatch.next;
}

function manifoldAt(index: i32, end: i32): Manifold {
    return index < end ? sorted.at(index) : spareManifold;
}
