import type { GraphicsDevice, Material } from 'playcanvas';
import { SHADERLANGUAGE_GLSL, SHADERLANGUAGE_WGSL, ShaderChunks, ShaderMaterial, StandardMaterial } from 'playcanvas';
import { RefCache } from '../core/ref-cache';
import { copyKeepingShader, followMaterial } from './follow-material';
import type { ChunkCode, InstanceFeed } from './instance-feed';
import { LIT_GLSL, LIT_WGSL, ROW_FEED, matrixOverlapsTangents } from './instance-feed';

type ShaderDesc = NonNullable<ShaderMaterial['shaderDesc']>;

interface DerivedMaterial {
    readonly copy: Material;
    readonly stopFollowing: () => void;
}

/**
 * Reference-counted copies of the game's materials, which add a colour for each instance and light scaled instances
 * correctly. The originals are left alone, since the game's entities use them too.
 */
export class InstanceMaterials {
    private readonly derived = new RefCache<Material, DerivedMaterial>(({ copy, stopFollowing }) => {
        stopFollowing();
        copy.destroy();
    });

    constructor(private readonly device: GraphicsDevice, private readonly feed: InstanceFeed) {}

    /** A material with the game's own shader is returned as it is, unless the feed replaces the instance matrix. */
    acquire(source: Material): Material {
        if (!(source instanceof StandardMaterial) && !this.feed.glsl.transformInstancingVS) return source;
        return this.derived.acquire(source, () => this.derive(source)).copy;
    }

    release(source: Material): void {
        this.derived.release(source);
    }

    private derive(source: Material): DerivedMaterial {
        const copy = source instanceof StandardMaterial ? new StandardMaterial() : new ShaderMaterial();
        this.refresh(copy, source, true);
        const stopFollowing = followMaterial(source, copy, isNew => this.refresh(copy, source, isNew));
        return { copy, stopFollowing };
    }

    /** Makes `copy` equal to `source`, plus the feed's shader code. */
    private refresh(copy: Material, source: Material, hasShaderChanged: boolean): void {
        if (hasShaderChanged || copy.blendType !== source.blendType) this.copyWithShader(copy, source);
        else copyKeepingShader(copy, source);
        if (copy instanceof StandardMaterial) {
            copy.onUpdateShader = (source as StandardMaterial).onUpdateShader;
            for (const [name, semantic] of Object.entries(this.feed.attributes)) copy.setAttribute(name, semantic);
        }
        copy.update();
    }

    private copyWithShader(copy: Material, source: Material): void {
        const { glsl, wgsl } = this.feed;
        copy.copy(source);
        // On WebGPU, the engine translates a material whose custom chunks are all GLSL. Adding WGSL would stop that.
        const usesWgsl = copy.getShaderChunks(SHADERLANGUAGE_GLSL).size === 0 ||
            copy.getShaderChunks(SHADERLANGUAGE_WGSL).size > 0;
        for (const chunks of [LIT_GLSL, glsl]) this.addChunks(copy, SHADERLANGUAGE_GLSL, chunks);
        if (usesWgsl) {
            for (const chunks of [LIT_WGSL, wgsl]) this.addChunks(copy, SHADERLANGUAGE_WGSL, chunks);
        }
        copy.shaderChunksVersion ||= '2.8';
        if (copy instanceof ShaderMaterial) copy.shaderDesc = withFeed(copy.shaderDesc!, this.feed);
    }

    private addChunks(material: Material, language: string, additions: ChunkCode): void {
        const chunks = material.getShaderChunks(language);
        const defaults = ShaderChunks.get(this.device, language);
        // The engine binds every attribute that a chunk names, even inside an `#ifdef` that is false.
        const dropsTangents = this.feed === ROW_FEED && matrixOverlapsTangents(this.device);
        for (const [name, addition] of Object.entries(additions)) {
            const code = dropsTangents ? addition.replace(/#ifdef TANGENTS.*?#endif/s, '') : addition;
            const rest = name === 'transformInstancingVS' ? '' : chunks.get(name) ?? defaults.get(name) ?? '';
            chunks.set(name, `${code}\n${rest}`);
        }
    }
}

/** A custom shader has to define its own instance matrix after `transformCoreVS`, so the feed's code goes there. */
function withFeed(shader: ShaderDesc, { name, attributes, glsl, wgsl }: InstanceFeed): ShaderDesc {
    const include = /#include\s+"transformCoreVS"/;
    return {
        ...shader,
        uniqueName: `${shader.uniqueName} ${name}`,
        attributes: { ...shader.attributes, ...attributes },
        vertexGLSL: shader.vertexGLSL?.replace(include, `$&\n${glsl.transformInstancingVS}\n`),
        vertexWGSL: shader.vertexWGSL?.replace(include, `$&\n${wgsl.transformInstancingVS}\n`)
    };
}
