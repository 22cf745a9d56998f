import type { AppBase, EventHandle, Layer, LayerComposition } from 'playcanvas';
import { BUFFER_DYNAMIC, GraphNode, MeshInstance, TYPE_FLOAT32, VertexBuffer, VertexFormat } from 'playcanvas';
import { capacityFor } from '../../core/arrays';
import type { Bounds } from '../../core/bounds';
import { InstanceMaterials } from '../../render/instance-materials';
import { destroyMeshInstances, setBounds, setShadows } from '../../render/mesh-instances';
import type { AgentModel } from './agent-model';
import { ANIMATED_FEED, STIFF_FEED } from './flock-feed';

/** The uniforms that all levels share, which flock-feed.ts explains. `FlockView` writes them. */
export class FlockUniforms {
    readonly look = new Float32Array(4);
    readonly up = new Float32Array(4);
    readonly beat = new Float32Array(4);
    readonly color = new Float32Array(4);
}

/**
 * Draws the agents of one level from one vertex buffer. Each sub-mesh has a mesh instance for the cameras, which draws
 * the first rows, and one for the shadows, which draws them all.
 */
export class FlockBatch {
    /** The uniform `flock_model`. */
    readonly modelMatrix = new Float32Array(16);
    readonly castsShadows: boolean;
    private readonly seen: MeshInstance[];
    private readonly casters: MeshInstance[];
    private readonly materials: InstanceMaterials;
    private readonly format: VertexFormat;
    private readonly layersChanged: EventHandle;
    private buffer: VertexBuffer | null = null;
    /** The vertex buffer's storage, from which it restores itself after a lost context. */
    private rows = new Float32Array(0);

    constructor(private readonly app: AppBase, name: string, readonly level: AgentModel, uniforms: FlockUniforms) {
        const device = app.graphicsDevice, feed = level.clips ? ANIMATED_FEED : STIFF_FEED, node = new GraphNode(name);
        this.materials = new InstanceMaterials(device, feed);
        this.format = new VertexFormat(device, Object.values(feed.attributes).map(
            semantic => ({ semantic, components: 4, type: TYPE_FLOAT32 })
        ));
        this.castsShadows = level.model.shadows.some(({ castShadows }) => castShadows);
        this.seen = this.createMeshInstances(node, uniforms);
        this.casters = this.createMeshInstances(node, uniforms);
        this.replaceBuffer(capacityFor(0));
        this.enter(app.scene.layers);
        this.layersChanged = app.scene.on('set:layers', (before: LayerComposition, after: LayerComposition) => {
            this.leave(before);
            this.enter(after);
        });
    }

    /** The storage for `count` rows. What it held may be lost. */
    reserve(count: number): Float32Array {
        const capacity = this.rows.byteLength / this.format.size;
        if (count > capacity || capacity > capacityFor(count) * 8 + 4096) this.replaceBuffer(capacityFor(count));
        return this.rows;
    }

    /** Draws the first `count` of a flock's rows as they are. Returns the bytes uploaded. */
    uploadAll(rows: Float32Array, count: number): number {
        this.reserve(count);
        // The flock's spare rows may not fit, but nearly always do, and a view of the others would be garbage.
        this.rows.set(rows.length <= this.rows.length ? rows : rows.subarray(0, count * this.format.size / 4));
        return this.upload(count, count);
    }

    /** Sends the first `count` rows to the GPU, of which the cameras draw `seenCount`. Returns their size in bytes. */
    upload(seenCount: number, count: number): number {
        const bytes = count * this.format.size;
        if (count > 0) this.buffer!.unlock(0, bytes);
        setCounts(this.seen, seenCount);
        setCounts(this.casters, count);
        return bytes;
    }

    setBounds(bounds: Bounds, margin: number): void {
        setBounds(this.seen, bounds, margin);
        setBounds(this.casters, bounds, margin);
    }

    destroy(): void {
        const { materials, parameters } = this.level.model;
        this.layersChanged.off();
        this.leave(this.app.scene.layers);
        for (const meshInstances of [this.seen, this.casters]) {
            destroyMeshInstances(meshInstances, parameters);
            for (const material of materials) this.materials.release(material);
        }
        this.buffer?.destroy();
    }

    private createMeshInstances(node: GraphNode, uniforms: FlockUniforms): MeshInstance[] {
        const { model, clips } = this.level;
        return model.meshes.map((mesh, i) => {
            const meshInstance = new MeshInstance(mesh, this.materials.acquire(model.materials[i]), node);
            const all = { ...uniforms, model: this.modelMatrix, ...clips?.uniformsOf(i) };
            for (const [name, data] of Object.entries(all)) meshInstance.setParameter(`flock_${name}`, data);
            model.parameters[i]?.attach(meshInstance);
            meshInstance.visible = false;
            return setShadows(meshInstance, model.shadows[i]);
        });
    }

    private layersIn(composition: LayerComposition): Layer[] {
        return this.level.model.layers.flatMap(id => composition.getLayerById(id) ?? []);
    }

    private enter(composition: LayerComposition): void {
        for (const layer of this.layersIn(composition)) {
            layer.addMeshInstances(this.seen, true);
            layer.addShadowCasters(this.casters);
        }
    }

    private leave(composition: LayerComposition): void {
        for (const layer of this.layersIn(composition)) {
            layer.removeMeshInstances(this.seen, true);
            layer.removeShadowCasters(this.casters);
        }
    }

    private replaceBuffer(capacity: number): void {
        const { format } = this, data = new ArrayBuffer(capacity * format.size);
        this.rows = new Float32Array(data);
        this.buffer?.destroy();
        this.buffer = new VertexBuffer(this.app.graphicsDevice, format, capacity, { usage: BUFFER_DYNAMIC, data });
        for (const meshInstance of [...this.seen, ...this.casters]) meshInstance.setInstancing(this.buffer, true);
    }
}

function setCounts(meshInstances: MeshInstance[], count: number): void {
    for (let i = 0; i < meshInstances.length; i++) {
        meshInstances[i].instancingCount = count;
        meshInstances[i].visible = count > 0;
    }
}
