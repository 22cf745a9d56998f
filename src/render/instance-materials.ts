import type { GraphicsDevice, Material } from 'playcanvas';
import { SHADERLANGUAGE_GLSL, SHADERLANGUAGE_WGSL, ShaderChunks, ShaderMaterial, StandardMaterial } from 'playcanvas';
import { followMaterial } from './follow-material';
import type { Chunks, InstanceFeed } from './instance-feed';
import { LIT_GLSL, LIT_WGSL, ROW_FEED, matrixHidesTangents } from './instance-feed';

type ShaderDesc = NonNullable<ShaderMaterial['shaderDesc']>;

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
        const entry = { copy, stopFollowing: followMaterial(source, copy, () => this.imitate(copy, source)), users: 0 };
        this.derived.set(source, entry);
        return entry;
    }

    private imitate(copy: Material, source: Material): void {
        const { attributes, glsl, wgsl } = this.feed;
        copy.copy(source);
        // A material that has only GLSL chunks of its own is translated for WebGPU; WGSL ones would switch that off.
        const usesWgsl = copy.getShaderChunks(SHADERLANGUAGE_GLSL).size === 0 ||
            copy.getShaderChunks(SHADERLANGUAGE_WGSL).size > 0;
        for (const chunks of [LIT_GLSL, glsl]) this.extend(copy, SHADERLANGUAGE_GLSL, chunks);
        for (const chunks of usesWgsl ? [LIT_WGSL, wgsl] : []) this.extend(copy, SHADERLANGUAGE_WGSL, chunks);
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
