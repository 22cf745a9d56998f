import type { GraphicsDevice } from 'playcanvas';
import { SEMANTIC_ATTR10, SEMANTIC_ATTR13, VertexFormat } from 'playcanvas';

/** Shares its location with the sixth UV set, which no engine uses for instance matrices. */
export const COLOR_SEMANTIC = SEMANTIC_ATTR10;

/** Before 2.10, a column of the engine's instance matrix has the location of a mesh's tangents. */
export function matrixHidesTangents(device: GraphicsDevice): boolean {
    return VertexFormat.getDefaultInstancingFormat(device).elements.some(({ name }) => name === SEMANTIC_ATTR13);
}

export type Chunks = Record<string, string>;

/** How a vertex shader comes by its instance's matrix, and by `instance_color`. */
export interface InstanceFeed {
    readonly attributes: Record<string, string>;
    /** Each is put in front of the chunk of that name, except `transformInstancingVS`, which it replaces. */
    readonly glsl: Chunks;
    readonly wgsl: Chunks;
}

/** The engine's matrix attributes, and one more. */
export const ROW_FEED: InstanceFeed = {
    attributes: { instance_color: COLOR_SEMANTIC },
    glsl: { litUserDeclarationVS: 'attribute vec4 instance_color;' },
    wgsl: { litUserDeclarationVS: 'attribute instance_color: vec4f;' }
};

// What every feed adds to a standard material: the instance's colour, and normals that allow for its scale.
//
// An instance matrix is a rotation times a scale. Its inverse transpose, which normals need, is
// therefore the same matrix with each column divided by its squared length. The engine turns an
// entity's tangents by that matrix too, and an instance is to look like its preview.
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
