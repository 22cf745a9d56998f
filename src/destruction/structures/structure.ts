import { quaternion } from '../../core/quaternion';
import type { Vector } from '../../core/vector';
import { vector } from '../../core/vector';
import type { CompoundBody } from '../../engine/compound-bodies';
import type { BakedTransform } from '../assets/baked-transform';
import type { Cluster, ClusterTree } from '../assets/cluster-tree';

/** A structure is at least twice as strong as it needs to be, to stand as it was built. */
export const MAX_BUILT_LOAD = 0.5;

/** Pieces that hold together: all that stands of a structure, or one island. */
export class RigidPart {
    /** The largest clusters that have its pieces, and whose hulls cover no others' places. */
    readonly clusters = new Set<Cluster>();
    /** The pose of the model's space, as this part has carried it. */
    readonly position = vector();
    readonly rotation = quaternion();
    /** The velocity of `pivot`, and the angular velocity about it, all in world space. */
    readonly pivot = vector();
    readonly velocity = vector();
    readonly spin = vector();
    /** An island's centre of mass in local space, which is its `pivot`, and its body's radius about that. */
    readonly center = vector();
    radius = 0;
    /** An island's. It has none while it waits for its turn to fall. */
    body: CompoundBody | null = null;
    isWaiting = false;

    /** @param id - Tells it from its structure's other parts. */
    constructor(readonly id: number) {}
}

/** Pieces that have come loose from a part, and have yet to become debris. */
export interface Fallout {
    readonly pieces: number[];
    readonly part: RigidPart;
    /** Where the damage landed, and the velocity that it gives them, in world space. Null if they merely crumbled. */
    readonly hit: Hit | null;
}

export interface Hit {
    readonly point: Vector;
    readonly velocity: Vector;
}

/** What has left the standing part: one loose piece, or the clusters of one island. */
export interface Departure {
    readonly clusters: readonly Cluster[];
    readonly isIsland: boolean;
}

/** What it takes for a structure to stand as it was built. */
export interface Footing {
    /** A factor on its strength. */
    reinforcement: number;
    /** Pieces that are anchored because nothing held them up, as in a structure that was placed in the air. */
    readonly pinned: number[];
    /** Whether only a part of its building was weighed for it. */
    readonly isProvisional: boolean;
}

/** What a structure is made of, in kilograms a cubic metre and in pascals. */
export interface Material {
    density: number;
    strength: number;
}

/** One copy of a partial breakable: where each of its pieces is, and how worn. It is plain data. */
export class Structure {
    readonly standing = new RigidPart(0);
    readonly islands = new Set<RigidPart>();
    nextPartId = 1;
    /** By cluster: the part that has it. Null for one that has been opened, is inside another, or has come loose. */
    readonly partOf: (RigidPart | null)[];
    /**
     * By piece: the share of its health that it has lost. A loose piece has 1 if it came out of what stands, and 0 if
     * it came out of an island.
     */
    readonly wear: Float64Array;
    /** The share of the whole's health that is left in the pieces that stand. */
    health = 1;
    /** Whether any piece has left. Until then the intact model is drawn and collided. */
    isHoled = false;
    readonly material: Material = { density: 0, strength: 0 };
    /** Null until it is first needed. See footing.ts. */
    footing: Footing | null = null;
    /** By root: the share of its strength that may be in use. See detour.ts. */
    readonly loads: Float32Array;

    /** Goes up whenever the standing clusters change, move or get another material. */
    revision = 0;
    /** What has changed since the structure was last shown. */
    readonly changedRoots = new Set<Cluster>();
    readonly changedIslands = new Set<RigidPart>();
    readonly departures: Departure[] = [];
    readonly fallout: Fallout[] = [];

    /** The bodies of what stands, by root. */
    readonly bodies = new Map<Cluster, CompoundBody>();

    /**
     * @param transform - Its own copy, which keeps the bake that the tree was made in.
     * @param serial - Its breakable's.
     */
    constructor(readonly tree: ClusterTree, readonly transform: BakedTransform, readonly serial: number) {
        this.partOf = tree.all.map(() => null);
        this.wear = new Float64Array(tree.leaves.length);
        this.loads = new Float32Array(tree.roots.length).fill(MAX_BUILT_LOAD);
    }
}
