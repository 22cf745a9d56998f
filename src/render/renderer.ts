import type { AppBase, EventHandle, GraphicsDevice, LayerComposition, Material } from 'playcanvas';
import { TYPE_UINT8, VertexFormat } from 'playcanvas';
import type { InstanceTable } from '../instances/data/table';
import type { InstanceFeed } from './instance-feed';
import { COLOR_SEMANTIC, ROW_FEED } from './instance-feed';
import { InstanceMaterials } from './instance-materials';
import type { Layered } from './mesh-instances';
import { addToLayers, removeFromLayers } from './mesh-instances';
import { RowIndex } from './row-index';
import { StateView } from './state-view';

/** A batch of any kind: mesh instances that the renderer keeps in the layers, and whose data it uploads. */
export interface Drawable extends Layered {
    /** Whether the batch is in the renderer's queue for `upload`. */
    queued: boolean;
    /**
     * Sends what has changed to the GPU, and returns its size in bytes.
     * @param isWarmingUp - Whether an empty batch must draw one instance of no size, unculled. See `warmUp`.
     */
    upload(isWarmingUp: boolean): number;
    /** Sets the materials and the instances' colours again, after colouring by state is switched on or off. */
    restyle?(): void;
}

/** Keeps an app's batches in the scene's layers, and uploads those that have changed. */
export class Renderer {
    readonly device: GraphicsDevice;
    /** The format of a row of instance data: a matrix and a colour. */
    readonly format: VertexFormat;
    /** The materials for `ROW_FEED`. */
    readonly materials: InstanceMaterials;
    readonly batches = new Set<Drawable>();
    /** Those that `warmUp` has been asked for since the last upload. */
    readonly warmingUp = new Set<Drawable>();
    readonly rows = new RowIndex();
    uploadedBytes = 0;
    /** Null unless instances are coloured by state. */
    stateView: StateView | null = null;
    private readonly materialsByFeed = new Map<InstanceFeed, InstanceMaterials>();
    private readonly queued: Drawable[] = [];
    private readonly queuedForNextFrame: Drawable[] = [];
    private readonly layersChanged: EventHandle;

    constructor(private readonly app: AppBase, readonly table: InstanceTable) {
        this.device = app.graphicsDevice;
        this.materials = this.materialsFor(ROW_FEED);
        // The matrix's attribute slots differ from engine to engine.
        const matrix = VertexFormat.getDefaultInstancingFormat(this.device).elements.map(
            ({ name, numComponents, dataType }) => ({ semantic: name, components: numComponents, type: dataType })
        );
        const color = { semantic: COLOR_SEMANTIC, components: 4, type: TYPE_UINT8, normalize: true };
        this.format = new VertexFormat(this.device, [...matrix, color]);

        this.layersChanged = app.scene.on('set:layers', (before: LayerComposition, after: LayerComposition) => {
            for (const batch of this.batches) {
                removeFromLayers(batch, before);
                addToLayers(batch, after);
            }
        });
    }

    /** The derived materials that all the batches with one feed share. */
    materialsFor(feed: InstanceFeed): InstanceMaterials {
        if (!this.materialsByFeed.has(feed)) this.materialsByFeed.set(feed, new InstanceMaterials(this.device, feed));
        return this.materialsByFeed.get(feed)!;
    }

    /** The material that overrides a batch's own while instances are coloured by state. Otherwise undefined. */
    stateMaterialFor(feed: InstanceFeed): Material | undefined {
        return this.stateView?.derivedBy(this.materialsFor(feed));
    }

    showStates(on: boolean): void {
        const previous = this.stateView;
        if (on === !!previous) return;
        this.stateView = on ? new StateView() : null;
        for (const batch of this.batches) batch.restyle?.();
        previous?.destroy();
    }

    attach(batch: Drawable): void {
        this.batches.add(batch);
        addToLayers(batch, this.app.scene.layers);
    }

    detach(batch: Drawable): void {
        this.batches.delete(batch);
        this.warmingUp.delete(batch);
        removeFromLayers(batch, this.app.scene.layers);
    }

    /** Detaches a batch that will come back. Its materials must be derived ones. */
    shelve(batch: Drawable): void {
        this.detach(batch);
        // The engine keeps the shaders in its layers up to date without noting so, and would drop them on their return.
        for (const { material } of batch.meshInstances) material!._shaderVersion = this.app.scene._shaderVersion;
    }

    /** Has an attached batch drawn for a frame even if it is empty, so that its first instance waits for no shader. */
    warmUp(batch: Drawable): void {
        this.warmingUp.add(batch);
        this.queue(batch);
    }

    /** Has a batch uploaded before the next render. */
    queue(batch: Drawable): void {
        if (batch.queued) return;
        batch.queued = true;
        this.queued.push(batch);
    }

    /** For a batch to call from its `upload`: has the batch uploaded in the next frame too. */
    queueForNextFrame(batch: Drawable): void {
        this.queuedForNextFrame.push(batch);
    }

    upload(): void {
        while (this.queued.length > 0) {
            const batch = this.queued.pop()!, isWarmingUp = this.warmingUp.delete(batch);
            batch.queued = false;
            if (this.batches.has(batch)) this.uploadedBytes += batch.upload(isWarmingUp);
            if (isWarmingUp) this.queueForNextFrame(batch);
        }
        while (this.queuedForNextFrame.length > 0) this.queue(this.queuedForNextFrame.pop()!);
    }

    destroy(): void {
        this.showStates(false);
        this.layersChanged.off();
        this.queued.length = 0;
    }
}
