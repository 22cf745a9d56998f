import type { GraphicsDevice, Material } from 'playcanvas';
import {
    SEMANTIC_ATTR10, SEMANTIC_ATTR13, SHADERLANGUAGE_GLSL, SHADERLANGUAGE_WGSL, ShaderChunks, ShaderMaterial,
    StandardMaterial, VertexFormat
} from 'playcanvas';
import { after } from '../core/shadow';

/** Shares its location with the sixth UV set, which no engine uses for instance matrices. */
export const COLOR_SEMANTIC = SEMANTIC_ATTR10;

/** Before 2.10, a column of the engine's instance matrix has the location of a mesh's tangents. */
export function matrixHidesTangents(device: GraphicsDevice): boolean {
    return VertexFormat.getDefaultInstancingFormat(device).elements.some(({ name }) => name === SEMANTIC_ATTR13);
}

type Chunks = Record<string, string>;
type ShaderDesc = NonNullable<ShaderMaterial['shaderDesc']>;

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

// An instance matrix is a rotation times a scale. Its inverse transpose, which normals need, is
// therefore the same matrix with each column divided by its squared length. The engine turns an
// entity's tangents by that matrix too, and an instance is to look like its preview.
const GLSL = {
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

const WGSL = {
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

interface Derived {
    readonly copy: Material;
    readonly stopFollowing: () => void;
    users: number;
}

/**
 * Copies of the game's materials that add a colour for each instance and light scaled instances
 * correctly. The game's own are left as they are, since its entities use them too.
 */
export class InstanceMaterials {
    private readonly derived = new Map<Material, Derived>();

    constructor(private readonly device: GraphicsDevice, private readonly feed: InstanceFeed) {}

    /** A material with a shader of the game's own comes back as it is, unless the feed replaces its matrix. */
    acquire(source: Material): Material {
        if (!(source instanceof StandardMaterial) && !this.feed.glsl.transformInstancingVS) return source;
        const entry = this.derived.get(source) ?? this.derive(source);
        entry.users++;
        return entry.copy;
    }

    release(source: Material): void {
        const entry = this.derived.get(source);
        if (!entry || --entry.users > 0) return;
        this.derived.delete(source);
        entry.stopFollowing();
        entry.copy.destroy();
    }

    private derive(source: Material): Derived {
        const copy = source instanceof StandardMaterial ? new StandardMaterial() : new ShaderMaterial();
        this.imitate(copy, source);
        // Materials fire no event, but every change to one ends in update(): a texture that loads late, too.
        // Only uniforms need none.
        const unhook = [
            after(source, 'update', () => this.imitate(copy, source)),
            after(source, 'setParameter', (name, data) => copy.setParameter(name, data))
        ];
        const entry = { copy, stopFollowing: () => unhook.forEach(undo => undo()), users: 0 };
        this.derived.set(source, entry);
        return entry;
    }

    private imitate(copy: Material, source: Material): void {
        const { attributes, glsl, wgsl } = this.feed;
        copy.copy(source);
        // A material that has only GLSL chunks of its own is translated for WebGPU; WGSL ones would switch that off.
        const usesWgsl = copy.getShaderChunks(SHADERLANGUAGE_GLSL).size === 0 ||
            copy.getShaderChunks(SHADERLANGUAGE_WGSL).size > 0;
        for (const chunks of [GLSL, glsl]) this.extend(copy, SHADERLANGUAGE_GLSL, chunks);
        for (const chunks of usesWgsl ? [WGSL, wgsl] : []) this.extend(copy, SHADERLANGUAGE_WGSL, chunks);
        copy.shaderChunksVersion ||= '2.8';
        if (copy instanceof StandardMaterial) {
            copy.onUpdateShader = (source as StandardMaterial).onUpdateShader;
            for (const [name, semantic] of Object.entries(attributes)) copy.setAttribute(name, semantic);
        } else {
            (copy as ShaderMaterial).shaderDesc = withFeed((source as ShaderMaterial).shaderDesc!, this.feed);
        }
        copy.update();
    }

    private extend(material: Material, language: string, additions: Chunks): void {
        const chunks = material.getShaderChunks(language), defaults = ShaderChunks.get(this.device, language);
        // The engine binds every attribute that a chunk so much as names.
        const dropsTangents = this.feed === ROW_FEED && matrixHidesTangents(this.device);
        for (const [name, addition] of Object.entries(additions)) {
            const code = dropsTangents ? addition.replace(/#ifdef TANGENTS.*?#endif/s, '') : addition;
            const rest = name === 'transformInstancingVS' ? '' : chunks.get(name) ?? defaults.get(name) ?? '';
            chunks.set(name, `${code}\n${rest}`);
        }
    }
}

/** The engine leaves it to a game's own shader to say what an instance's matrix is, after this chunk. */
function withFeed(shader: ShaderDesc, { attributes, glsl, wgsl }: InstanceFeed): ShaderDesc {
    const include = /#include\s+"transformCoreVS"/;
    return {
        ...shader,
        uniqueName: `${shader.uniqueName} instanced`,
        attributes: { ...shader.attributes, ...attributes },
        vertexGLSL: shader.vertexGLSL?.replace(include, `$&\n${glsl.transformInstancingVS}\n`),
        vertexWGSL: shader.vertexWGSL?.replace(include, `$&\n${wgsl.transformInstancingVS}\n`)
    };
}
