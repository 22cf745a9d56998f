import type { GraphicsDevice } from 'playcanvas';
import { SEMANTIC_ATTR10, SEMANTIC_ATTR13, VertexFormat } from 'playcanvas';

/** The attribute for an instance's colour. Its location is the sixth UV set's, which no engine's matrix uses. */
export const COLOR_SEMANTIC = SEMANTIC_ATTR10;

/** Whether a column of the instance matrix has the attribute location of a mesh's tangents, as before engine 2.10. */
export function matrixOverlapsTangents(device: GraphicsDevice): boolean {
    return VertexFormat.getDefaultInstancingFormat(device).elements.some(({ name }) => name === SEMANTIC_ATTR13);
}

/** Shader code, by the name of the engine's chunk that it goes into. */
export type ChunkCode = Record<string, string>;

/** The shader code and attributes from which a vertex shader gets its instance's matrix and `instance_color`. */
export interface InstanceFeed {
    /** Of a feed that replaces the instance matrix. The engine tells a game's own shaders apart by name. */
    readonly name?: string;
    readonly attributes: Record<string, string>;
    /** Each is put in front of the material's chunk of that name, except `transformInstancingVS`, which replaces it. */
    readonly glsl: ChunkCode;
    readonly wgsl: ChunkCode;
}

/** For a vertex buffer with a row for each instance: the engine's matrix attributes, and a colour. */
export const ROW_FEED: InstanceFeed = {
    attributes: { instance_color: COLOR_SEMANTIC },
    glsl: { litUserDeclarationVS: 'attribute vec4 instance_color;' },
    wgsl: { litUserDeclarationVS: 'attribute instance_color: vec4f;' }
};

// What every feed adds to a standard material: the instance's colour, and normals that allow for its scale.
//
// An instance matrix is a rotation times a scale. Its inverse transpose, which normals need, is
// therefore the same matrix with each column divided by its squared length. The engine turns an
// entity's tangents by that matrix too, so we do the same, to light an instance exactly as an entity.
export const LIT_GLSL = {
    litUserDeclarationVS: `
        varying vec4 vInstanceColor;`,
    litUserMainEndVS: `
        vInstanceColor = vec4(pow(instance_color.rgb, vec3(2.2)), instance_color.a);
        #ifdef NORMALS
            mat3 instanceBasis = mat3(dModelMatrix);
            vec3 instanceScale2 = vec3(dot(instanceBasis[0], instanceBasis[0]),
                dot(instanceBasis[1], instanceBasis[1]), dot(instanceBasis[2], instanceBasis[2]));
            vNormalW = normalize(instanceBasis * (getLocalNormal(vertex_normal) / instanceScale2));
            #ifdef TANGENTS
                vTangentW = normalize(instanceBasis * (vertex_tangent.xyz / instanceScale2));
                vBinormalW = cross(vNormalW, vTangentW) * vertex_tangent.w;
            #endif
        #endif`,
    litUserDeclarationPS: `
        varying vec4 vInstanceColor;`,
    // The only chunk that runs after the material's inputs are read and before they are lit.
    debugProcessFrontendPS: `
        litArgs_albedo *= vInstanceColor.rgb;
        litArgs_emission *= vInstanceColor.rgb;
        litArgs_opacity *= vInstanceColor.a;`
};

export const LIT_WGSL = {
    litUserDeclarationVS: `
        varying vInstanceColor: vec4f;`,
    litUserMainEndVS: `
        output.vInstanceColor = vec4f(pow(instance_color.rgb, vec3f(2.2)), instance_color.a);
        #ifdef NORMALS
            let instanceBasis = mat3x3f(dModelMatrix[0].xyz, dModelMatrix[1].xyz, dModelMatrix[2].xyz);
            let instanceScale2 = vec3f(dot(instanceBasis[0], instanceBasis[0]),
                dot(instanceBasis[1], instanceBasis[1]), dot(instanceBasis[2], instanceBasis[2]));
            output.vNormalW = normalize(instanceBasis * (getLocalNormal(vertex_normal) / instanceScale2));
            #ifdef TANGENTS
                output.vTangentW = normalize(instanceBasis * (vertex_tangent.xyz / instanceScale2));
                output.vBinormalW = cross(output.vNormalW, output.vTangentW) * vertex_tangent.w;
            #endif
        #endif`,
    litUserDeclarationPS: `
        varying vInstanceColor: vec4f;`,
    debugProcessFrontendPS: `
        litArgs_albedo = litArgs_albedo * vInstanceColor.rgb;
        litArgs_emission = litArgs_emission * vInstanceColor.rgb;
        litArgs_opacity = litArgs_opacity * vInstanceColor.a;`
};
