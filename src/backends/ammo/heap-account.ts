import { JobQueue } from '../../core/job-queue';
import { logWarning } from '../../core/log';
import type { PhysicsHeap } from '../../engine/physics-heap';
import { HeapUse } from '../../engine/physics-heap';
import { loadedAmmo } from '../../engine/physics-world';
import { Allocator } from './allocator';
import type { AmmoModule } from './types';
import type { WorldLoad } from './world-load';

const MEGABYTE = 1 << 20;
/** The heap of the Ammo that PlayCanvas ships. */
export const DEFAULT_HEAP_MEGABYTES = 64;
/** What is always left for the game. */
const HEADROOM = 2 * MEGABYTE;
/** What is taken to be Ammo's own and the game's, where that is not measured. */
const ASSUMED_FOREIGN = 6 * MEGABYTE;

/** Bytes of heap for each of these. A contact's are the solver's rows, in arrays that grow by doubling. */
const PAIR_BYTES = 64;
const MANIFOLD_BYTES = 900;
const CONTACT_BYTES = 700;
const MANIFOLD_POINTS = 4;

/** Each of these is granted until it fills this share of the room that instances have. */
export const enum Share {
    /** Moving bodies stop coming first, since they go on to make pairs. */
    MovingBodies = 0.7,
    /** Bodies that something would fall through, if they were refused. */
    NeededBodies = 0.8,
    Pairs = 0.88
}

/** Once meshes have half of the heap, each further one may take this share of the rest. */
const LATE_MESH_SHARE = 1 / 128;
/** Bytes that must have come free before what was refused is tried again. */
const RETRY_ROOM = MEGABYTE / 2;
/** By `HeapUse`. */
const USE_NAMES = ['instances\' bodies', 'instances\' shapes', 'props\' colliders'];

/** Apps on one page share an Ammo, and so its heap. */
const heaps = new WeakMap<AmmoModule, { readonly allocator: Allocator; readonly accounts: HeapAccount[] }>();

/**
 * One app's account of Ammo's heap. What is free is measured, whoever has the rest. What the coming step may need is
 * estimated, and kept in reserve.
 */
export class HeapAccount implements PhysicsHeap {
    megabytes = DEFAULT_HEAP_MEGABYTES;
    /** Bodies that have been refused. */
    denials = 0;
    /** Takes bodies from moving instances until there is room for so many bytes. Null while there can be no bodies. */
    evict: ((bytes: number) => void) | null = null;

    private ammo: AmmoModule | undefined;
    private readonly ledger = USE_NAMES.map(() => 0);
    /** Bytes that the last step's pairs and manifolds have. */
    private pairBytes = 0;
    /** Bytes kept for the solver's rows, in case all the instances' contacts are solved as one island. */
    private islandBytes = 0;
    /** Bytes kept for the pairs that the coming step will make. */
    private promised = 0;
    /** Bytes for the pairs of bodies that cannot be evicted. */
    private keptFree = 0;
    /** As in `Allocator`, less the headroom, other apps' reserves and the charges since the survey. */
    private free = 0;
    private largest = 0;
    private isStale = true;
    private hasReported = false;
    private readonly retries = new JobQueue();
    private roomAtRefusal = 0;

    /** Bytes that the plugin has, or keeps in reserve. */
    get used(): number {
        return this.charged + this.reserve;
    }

    /** Bytes that instances' bodies would give back. */
    get evictable(): number {
        return this.bodyBytes + this.islandBytes + this.promised;
    }

    /** Instances' bodies give way to colliders, so that none depends on what happens to be moving. */
    get roomForColliders(): number {
        this.survey();
        return this.free + this.bodyBytes - this.keptFree;
    }

    get meshAllowance(): number {
        const room = this.roomForColliders, meshes = this.charged - this.bodyBytes;
        return Math.max((room - meshes) / 2, room * LATE_MESH_SHARE);
    }

    /** Bytes that can still be granted. Small things fill holes, but the solver's arrays need room in one piece. */
    roomFor(share: Share): number {
        if (this.isStale) this.survey();
        const { bodyBytes } = this;
        return Math.min((this.free + bodyBytes) * share - bodyBytes, this.largest * share) - this.reserve;
    }

    makeRoom(bytes: number): boolean {
        this.survey();
        for (const account of this.ammo ? heaps.get(this.ammo)!.accounts : []) {
            if (this.roomFor(Share.NeededBodies) >= bytes) break;
            account.evict?.(bytes);
            this.survey();
        }
        return this.roomFor(Share.NeededBodies) >= bytes;
    }

    charge(use: HeapUse, bytes: number): void {
        this.ledger[use] += bytes;
        this.free -= bytes;
        this.largest -= bytes;
        this.isStale ||= bytes < 0;
    }

    keepFree(bytes: number): void {
        this.keptFree += bytes;
    }

    /** Keeps bytes for pairs that the coming step will make. */
    promise(bytes: number): void {
        this.promised += bytes;
    }

    /** Call after a step. */
    measure(dynamicBodies: number, load: WorldLoad): void {
        // Bullet joins bodies whose boxes overlap, touching or not. Its solver holds such an island at once, with the
        // points on which it stands. A sheet of bodies can land in one step, so those count beforehand.
        const standing = Math.min(load.links, dynamicBodies) * MANIFOLD_POINTS;
        const held = load.contacts + Math.min(load.groundContacts, standing);
        this.islandBytes = Math.max(held, standing) * CONTACT_BYTES;
        this.pairBytes = load.pairs * PAIR_BYTES + load.manifolds * MANIFOLD_BYTES;
        this.promised = 0;
        this.isStale = true;
    }

    /** Call after an eviction, with the share of the bodies that is left. Their pairs are taken to go with them. */
    keepPairs(share: number): void {
        this.pairBytes *= share;
        this.islandBytes *= share;
        this.promised *= share;
        this.isStale = true;
    }

    /** The game may have allocated, so the next question starts a survey. */
    expire(): void {
        this.isStale = true;
    }

    /** Returns the bytes that have been taken since the last survey, and were not charged. */
    survey(): number {
        const before = this.free, shared = this.join();
        const bytes = this.ammo?.HEAP32.byteLength ?? 0, capacity = this.megabytes * MEGABYTE;
        // A fixed heap is whole megabytes. Any other has grown and can again, so only the plugin's part is bounded.
        if (shared?.allocator.isReadable && bytes % MEGABYTE === 0) {
            const { allocator, accounts } = shared;
            let kept = HEADROOM - this.reserve;
            for (let i = 0; i < accounts.length; i++) kept += accounts[i].reserve;
            allocator.survey(Math.max(capacity, bytes));
            this.free = allocator.free - kept;
            this.largest = allocator.largest - kept;
        } else {
            this.free = this.largest = capacity - ASSUMED_FOREIGN - HEADROOM - this.charged;
        }
        this.isStale = false;
        return Math.max(before - this.free, 0);
    }

    reportFull(): void {
        if (this.hasReported) return;
        this.hasReported = true;
        this.survey();
        const inMegabytes = (bytes: number): string => `${(bytes / MEGABYTE).toFixed(1)} MB`;
        const capacity = Math.max(this.megabytes * MEGABYTE, this.ammo?.HEAP32.byteLength ?? 0);
        const foreign = capacity - HEADROOM - this.free - this.charged;
        const uses = USE_NAMES.map((name, use) =>
            `${name} ${inMegabytes(use === HeapUse.InstanceBodies ? this.bodyBytes : this.ledger[use])}`);
        logWarning(`Ammo's heap is full, so some things are not solid. Of its ${inMegabytes(capacity)}, ` +
            `the game's own colliders and bodies have ${inMegabytes(foreign)}, ${uses.join(', ')}.`);
    }

    whenRoom(retry: () => void): void {
        this.retries.add(retry);
        this.roomAtRefusal = this.roomForColliders;
    }

    /** Call at the end of each frame. */
    closeFrame(): void {
        this.isStale = true;
        if (this.retries.size > 0 && this.roomForColliders > this.roomAtRefusal + RETRY_ROOM) this.retries.flush();
    }

    destroy(): void {
        const accounts = this.ammo && heaps.get(this.ammo)!.accounts;
        accounts?.splice(accounts.indexOf(this), 1);
    }

    private get bodyBytes(): number {
        return this.ledger[HeapUse.InstanceBodies] + this.pairBytes;
    }

    private get charged(): number {
        return this.bodyBytes + this.ledger[HeapUse.InstanceShapes] + this.ledger[HeapUse.PropColliders];
    }

    private get reserve(): number {
        return this.islandBytes + this.promised + this.keptFree;
    }

    /** Props may come before Ammo has loaded. */
    private join(): ReturnType<typeof heaps.get> {
        if (this.ammo) return heaps.get(this.ammo);
        const ammo = this.ammo = loadedAmmo() as AmmoModule | undefined;
        if (!ammo) return undefined;
        if (!heaps.has(ammo)) heaps.set(ammo, { allocator: new Allocator(ammo), accounts: [] });
        heaps.get(ammo)!.accounts.push(this);
        return heaps.get(ammo);
    }
}
