import type { AmmoModule } from './types';

const MEGABYTE = 1 << 20;
/** The heap of the Ammo that PlayCanvas ships. There is no safe way to ask whether a heap can grow. */
export const DEFAULT_HEAP_MEGABYTES = 64;

/** Bytes of heap for each of these, with what the broadphase and the solver keep for them. */
export const BODY_BYTES = 1000;
const PAIR_BYTES = 64;
const MANIFOLD_BYTES = 900;
const CONTACT_BYTES = 250;
/** The solver's arrays never shrink, so the most contacts that there have ever been go on costing. */
const PEAK_CONTACT_BYTES = 450;
const MANIFOLD_POINTS = 4;

/** What is taken to be Ammo's own and the game's, unless more is measured. */
const LEAST_FOREIGN = 8 * MEGABYTE;
const PROBE_BYTES = MEGABYTE / 4;
const STEPS_BETWEEN_PROBES = 60;
/** Shares of the free heap. Bodies stop coming at the first; the rest is for the pairs that they go on to make. */
const BODY_SHARE = 0.7;
const PAIR_SHARE = 0.88;

/** Apps on one page share an Ammo, and so its heap. */
const gauges = new WeakMap<AmmoModule, Set<HeapGauge>>();

/** What a world holds, as of its last step. */
export interface WorldLoad {
    pairs: number;
    manifolds: number;
    /**
     * Manifolds between two dynamic instances. Each joins them into one island, even if it has no point. The count
     * may stop at one for each body, which is enough to join them all.
     */
    links: number;
    /** The points of those manifolds. */
    contacts: number;
    /** The points between a dynamic instance and anything else. */
    groundContacts: number;
}

/** Estimates how full Ammo's heap is. Ammo cannot be asked, and running out aborts it for good. */
export class HeapGauge {
    megabytes = DEFAULT_HEAP_MEGABYTES;
    private measured = 0;
    private promised = 0;
    /** Bytes that are not instances' at all, and those plus the instances of other apps. */
    private foreign = LEAST_FOREIGN;
    private others = LEAST_FOREIGN;
    private peakContacts = 0;
    private stepsToProbe = 0;

    constructor(private readonly ammo: AmmoModule) {
        gauges.set(ammo, (gauges.get(ammo) ?? new Set()).add(this));
    }

    /** The bytes that instances are thought to use. */
    get used(): number {
        return this.measured + this.promised;
    }

    get forBodies(): number {
        return this.capacity * BODY_SHARE - this.used;
    }

    get forPairs(): number {
        return this.capacity * PAIR_SHARE - this.used;
    }

    promise(bytes: number): void {
        this.promised += bytes;
    }

    /** @param bodyBytes - For bodies of every mode, and their shapes. */
    measure(dynamicBodies: number, bodyBytes: number, load: WorldLoad): void {
        // The solver holds a whole island at once, with the points on which it stands.
        const standing = Math.min(load.links, dynamicBodies) * MANIFOLD_POINTS;
        const held = load.contacts + Math.min(load.groundContacts, standing);
        this.peakContacts = Math.max(this.peakContacts, held);
        // A sheet of bodies can land in one step, so room for that is kept beforehand.
        this.measured = bodyBytes + load.pairs * PAIR_BYTES + load.manifolds * MANIFOLD_BYTES +
            Math.max(held, standing) * CONTACT_BYTES + Math.max(this.peakContacts, standing) * PEAK_CONTACT_BYTES;
        this.promised = 0;
    }

    /** Call before bodies may be added. */
    surveyOthers(): void {
        let everyone = 0;
        for (const gauge of gauges.get(this.ammo)!) everyone += gauge.used;
        if (--this.stepsToProbe <= 0) {
            this.stepsToProbe = STEPS_BETWEEN_PROBES;
            this.foreign = Math.max(this.probe() - everyone, LEAST_FOREIGN);
        }
        this.others = this.foreign + everyone - this.used;
    }

    destroy(): void {
        gauges.get(this.ammo)!.delete(this);
    }

    private get capacity(): number {
        return Math.max(this.megabytes * MEGABYTE, this.ammo.HEAP32.length * 4) - this.others;
    }

    /** A large block lands above nearly everything in use, so its address tells how much that is. */
    private probe(): number {
        const address = this.ammo._malloc(PROBE_BYTES);
        // Ammo exposes no free(), but destroying an untyped pointer is one.
        this.ammo.destroy(this.ammo.wrapPointer(address, this.ammo.VoidPtr));
        return address;
    }
}
