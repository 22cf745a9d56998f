/** The triangles of one material. */
export interface GeometryPart {
    /** Three numbers for each vertex. */
    positions: ArrayLike<number>;
    /** Three numbers for each vertex. Without them, faces are shaded flat. */
    normals?: ArrayLike<number>;
    /** Four numbers for each vertex, as the engine has them. */
    tangents?: ArrayLike<number>;
    /** Two numbers for each vertex. */
    uvs?: ArrayLike<number>;
    /** A second set of texture coordinates. */
    uvs1?: ArrayLike<number>;
    /** Four numbers for each vertex, or three, in any range. */
    colors?: ArrayLike<number>;
    /** Three for each triangle. Without them, each three vertices are a triangle. */
    indices?: ArrayLike<number>;
}
