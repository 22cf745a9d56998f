/** @enum {string} */
export const FracturePattern = { Uniform: 'uniform', Splinter: 'splinter', Pane: 'pane' } as const;
export type FracturePattern = typeof FracturePattern[keyof typeof FracturePattern];

export interface FractureOptions {
    /** How many fragments to make, from 1 to 1,000. There are never more. Defaults to 30. */
    pieces?: number;
    /** A whole number. The same seed gives the same fragments. Defaults to 1. */
    seed?: number;
    /**
     * Defaults to 'uniform'. 'splinter' makes long pieces along the longest axis; 'pane' makes radial shards through
     * the thinnest.
     */
    pattern?: FracturePattern;
    /**
     * A fragment whose bounding box is shorter than this on every side joins a neighbour. In the units of the
     * positions. Defaults to 0, which merges only slivers.
     */
    minFragmentSize?: number;
    /** The most points in a fragment's hull, from 4 to 256. Defaults to 20. */
    maxHullVertices?: number;
    /**
     * Makes the mesh hollow, with walls this thick, in the units of the positions. What is thinner than two walls stays
     * solid. Defaults to 0, which is solid.
     */
    thickness?: number;
}

/** The triangles of one material in a fragment. */
export interface FragmentPart {
    /** The index of the input part, or -1 for cut faces and the inside of walls. */
    source: number;
    /** Relative to the fragment's centroid. */
    positions: Float32Array;
    normals: Float32Array;
    /** Present if the input part had them. */
    tangents: Float32Array | undefined;
    /** All zero if the input part had none. */
    uvs: Float32Array;
    /** Present if the input part had them. */
    uvs1: Float32Array | undefined;
    /** Present if the input part had them, with as many numbers for each vertex. */
    colors: Float32Array | undefined;
    indices: Uint16Array | Uint32Array;
}

/** A convex collider, relative to the fragment's centroid, which is strictly inside it. */
export interface FragmentHull {
    points: Float32Array;
    /** Three indices for each face, counter-clockwise from outside. */
    triangles: Uint32Array;
}

export interface Fragment {
    /** The centre of mass, in the space of the input. */
    centroid: [number, number, number];
    /** Positive. Where shells overlap, the overlap counts once. */
    volume: number;
    parts: FragmentPart[];
    hull: FragmentHull;
}

export interface FractureResult {
    fragments: Fragment[];
    /** Present if the mesh, or a part of it, could not be hollowed and was fractured solid. It says why. */
    warning?: string;
}
