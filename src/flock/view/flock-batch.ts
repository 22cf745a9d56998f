import type { AppBase, EventHandle, LayerComposition } from 'playcanvas';
import { BUFFER_DYNAMIC, GraphNode, MeshInstance, TYPE_FLOAT32, VertexBuffer, VertexFormat } from 'playcanvas';
import type { BatchStyle } from '../../render/batch';
import { InstanceMaterials } from '../../render/instance-materials';
import { addToLayers, destroyMeshInstances, removeFromLayers, setShadows } from '../../render/mesh-instances';
import { FLOCK_FEED } from './flock-feed';

type FlockStyle = Omit<BatchStyle, 'center' | 'radius'>;

/** The shader's uniforms, which flock-feed.ts explains. `FlockView` writes them. */
class FlockUniforms {
    readonly model = new Float32Array(16);
    readonly look = new Float32Array(4);
    readonly up = new Float32Array(4);
    readonly beat = new Float32Array(4);
    readonly color = new Float32Array(4);
}

/** Draws a flock's rows: one vertex buffer, and a mesh instance for each sub-mesh. */
export class FlockBatch {
    readonly uniforms = new FlockUniforms();
    readonly meshInstances: MeshInstance[];
    private readonly materials: InstanceMaterials;
    private readonly format: VertexFormat;
    private readonly layersChanged: EventHandle;
    private buffer: VertexBuffer | null = null;
    /** The vertex buffer's own copy of the rows, to restore it from while the flock's array is away in a worker. */
    private rows = new Float32Array(0);

    constructor(private readonly app: AppBase, readonly style: FlockStyle) {
        const device = app.graphicsDevice;
        const node = new GraphNode(style.name);
        this.materials = new InstanceMaterials(device, FLOCK_FEED);
        this.format = new VertexFormat(device, Object.values(FLOCK_FEED.attributes).map(
            semantic => ({ semantic, components: 4, type: TYPE_FLOAT32 })
        ));
        this.meshInstances = style.meshes.map((mesh, i) => {
            const meshInstance = new MeshInstance(mesh, this.materials.acquire(style.materials[i]), node);
            for (const [name, data] of Object.entries(this.uniforms)) meshInstance.setParameter(`flock_${name}`, data);
            style.parameters[i]?.attach(meshInstance);
            meshInstance.visible = false;
            return setShadows(meshInstance, style.shadows[i]);
        });
        addToLayers(this, app.scene.layers);
        this.layersChanged = app.scene.on('set:layers', (before: LayerComposition, after: LayerComposition) => {
            removeFromLayers(this, before);
            addToLayers(this, after);
        });
    }

    /** Sends the first `count` rows to the GPU, and returns their size in bytes. */
    upload(rows: Float32Array, count: number): number {
        const bytes = count * this.format.size;
        if (rows.length !== this.rows.length) {
            this.replaceBuffer(rows);
        } else if (count > 0) {
            this.rows.set(rows);
            this.buffer!.unlock(0, bytes);
        }
        for (let i = 0; i < this.meshInstances.length; i++) {
            this.meshInstances[i].instancingCount = count;
            this.meshInstances[i].visible = count > 0;
        }
        return bytes;
    }

    destroy(): void {
        this.layersChanged.off();
        removeFromLayers(this, this.app.scene.layers);
        destroyMeshInstances(this.meshInstances, this.style.parameters);
        for (const material of this.style.materials) this.materials.release(material);
        this.buffer?.destroy();
    }

    private replaceBuffer(rows: Float32Array): void {
        const { format } = this;
        this.rows = rows.slice();
        this.buffer?.destroy();
        this.buffer = new VertexBuffer(this.app.graphicsDevice, format, rows.byteLength / format.size, {
            usage: BUFFER_DYNAMIC,
            data: this.rows.buffer
        });
        for (const meshInstance of this.meshInstances) meshInstance.setInstancing(this.buffer, true);
    }
}
