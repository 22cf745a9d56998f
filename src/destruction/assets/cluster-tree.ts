import { Bounds } from '../../core/bounds';
import type { Vector } from '../../core/vector';
import { addScaled, load, vector } from '../../core/vector';
import { measureHull } from '../../geometry/convex-hull';
import { hullShape } from '../../geometry/fit-shape';
import type { Shape } from '../../geometry/shape';
import type { Bond } from '../fracture/bonds';
import type { PackedCluster, PackedHull } from '../fracture/clusters';
import type { PackedFracture } from '../fracture/pack';

/** A hull about a point inside it, in the model's baked space. */
export interface Block {
    readonly shape: Shape | null;
    readonly center: Vector;
}

/** Some neighbouring pieces of a structure, in the model's baked space. See fracture/clusters.ts. */
export class Cluster {
    /** Counts the tree's clusters. */
    readonly index: number;
    readonly root: Cluster;
    readonly pieces: readonly number[];
    readonly halves: readonly Cluster[];
    readonly volume: number;
    /** The centre of mass, and the hull about that. */
    readonly center = vector();
    readonly shape: Shape | null;
    /** What it collides as: its hull, or several smaller ones if it is a piece with a notch. */
    readonly blocks: readonly Block[];
    readonly bounds = new Bounds();
    /** The bonds that leave it. */
    readonly rim: Bond[] = [];

    constructor(tree: ClusterTree, packed: PackedCluster, readonly parent: Cluster | null, fracture: PackedFracture) {
        const { pieces, hull } = packed, { center, bounds } = this, point: Vector = vector();
        this.index = tree.all.push(this) - 1;
        this.root = parent?.root ?? this;
        this.pieces = pieces;
        this.halves = packed.halves.map(half => new Cluster(tree, half, this, fracture));
        if (pieces.length === 1) tree.leaves[pieces[0]] = this;

        this.volume = pieces.reduce((sum, piece) => sum + fracture.pieces[piece].volume, 0);
        for (const piece of pieces) {
            const { centroid, volume } = fracture.pieces[piece];
            addScaled(center, center, load(point, centroid, 0), volume / this.volume);
        }
        this.shape = hull && hullShape(hull.points, Uint32Array.from(hull.triangles), center, this.volume);
        this.blocks = packed.blocks.length > 0 ? packed.blocks.map(toBlock) : [this];
        for (const half of this.halves) bounds.addBounds(half.bounds);
        for (let i = 0; hull && i < hull.points.length; i += 3) bounds.addSphere(load(point, hull.points, i));
    }
}

function toBlock({ points, triangles }: PackedHull): Block {
    const corners = Array.from({ length: points.length / 3 }, (_, i) => load(vector(), points, i * 3));
    const center = vector(), volume = measureHull({ points: corners, triangles }, center);
    return { shape: hullShape(points, Uint32Array.from(triangles), center, volume), center };
}

/** An array that has come from a worker holds each number in a box of its own, which is slow to read. */
function unboxed({ a, b, area, center: c, normal: n, spread: s }: Bond): Bond {
    const spread = [s[0], s[1], s[2], s[3], s[4], s[5]];
    return { a, b, area, center: [c[0], c[1], c[2]], normal: [n[0], n[1], n[2]], spread };
}

/** The clusters and the bonds of a structure's fracture. All its copies share them. */
export class ClusterTree {
    readonly all: Cluster[] = [];
    /** By piece. */
    readonly leaves: Cluster[] = [];
    readonly roots: readonly Cluster[];
    readonly volume: number;

    constructor(fracture: PackedFracture) {
        const { roots, bonds } = fracture.structure!;
        this.roots = roots.map(root => new Cluster(this, root, null, fracture));
        this.volume = this.roots.reduce((sum, root) => sum + root.volume, 0);
        for (const bond of bonds) this.addToRims(unboxed(bond));
    }

    /** Climbs from both ends of a bond, always from the smaller cluster, until one cluster has both. */
    private addToRims(bond: Bond): void {
        const sizeOf = (cluster: Cluster | null): number => cluster?.pieces.length ?? Infinity;
        let low: Cluster | null = this.leaves[bond.a], high: Cluster | null = this.leaves[bond.b];
        while (low !== high) {
            if (sizeOf(low) > sizeOf(high)) [low, high] = [high, low];
            low!.rim.push(bond);
            low = low!.parent;
        }
    }
}
