import type { AppBase, EventHandle, GraphicsDevice, LayerComposition } from 'playcanvas';
import { TYPE_UINT8, VertexFormat } from 'playcanvas';
import { withRoom } from '../core/arrays';
import type { Slot } from '../core/handles';
import { NO_SLOT } from '../core/handles';
import type { InstanceTable } from '../instances/data/table';
import type { Batch } from './batch';
import { COLOR_SEMANTIC, ROW_FEED } from './instance-feed';
import { InstanceMaterials } from './instance-materials';
import type { Layered } from './mesh-instances';
import { enterLayers, leaveLayers } from './mesh-instances';
import { PIECE_FEED } from '../destruction/view/piece-feed';
import { StateView } from './state-view';

/** What the renderer keeps in its layers, and uploads when asked. */
export interface Drawable extends Layered {
    /** Whether the renderer is to call `upload`. */
    queued: boolean;
    /** Sends what has changed to the GPU, and returns its size in bytes. */
    upload(): number;
    /** Takes up its materials and its instances' colours afresh. */
    restyle?(): void;
}

/** The batches of an app: which one each instance is in, their place in the layers, and their uploads. */
export class Renderer {
    readonly device: GraphicsDevice;
    readonly format: VertexFormat;
    readonly materials: InstanceMaterials;
    readonly pieceMaterials: InstanceMaterials;
    readonly batches = new Set<Drawable>();
    uploadedBytes = 0;
    /** Null unless instances are coloured by state. */
    stateView: StateView | null = null;
    private readonly batchOf: (Batch | null)[] = [];
    private rowOf = new Int32Array(0);
    private readonly queued: Drawable[] = [];
    private readonly later: Drawable[] = [];
    private readonly layersChanged: EventHandle;

    constructor(private readonly app: AppBase, readonly table: InstanceTable) {
        this.device = app.graphicsDevice;
        this.materials = new InstanceMaterials(this.device, ROW_FEED);
        this.pieceMaterials = new InstanceMaterials(this.device, PIECE_FEED);
        // The matrix's attribute slots differ from engine to engine.
        const matrix = VertexFormat.getDefaultInstancingFormat(this.device).elements.map(
            ({ name, numComponents, dataType }) => ({ semantic: name, components: numComponents, type: dataType })
        );
        const color = { semantic: COLOR_SEMANTIC, components: 4, type: TYPE_UINT8, normalize: true };
        this.format = new VertexFormat(this.device, [...matrix, color]);

        this.layersChanged = app.scene.on('set:layers', (before: LayerComposition, after: LayerComposition) => {
            for (const batch of this.batches) {
                leaveLayers(batch, before);
                enterLayers(batch, after);
            }
        });
    }

    showStates(on: boolean): void {
        const old = this.stateView;
        if (on === !!old) return;
        this.stateView = on ? new StateView(this.materials, this.pieceMaterials) : null;
        for (const batch of this.batches) batch.restyle?.();
        old?.destroy();
    }

    attach(batch: Drawable): void {
        this.batches.add(batch);
        enterLayers(batch, this.app.scene.layers);
    }

    detach(batch: Drawable): void {
        this.batches.delete(batch);
        leaveLayers(batch, this.app.scene.layers);
    }

    /** Forgets which instances were in a batch that is going. */
    evict(batch: Batch): void {
        for (let row = 0; row < batch.count; row++) this.batchOf[batch.slots[row]] = null;
    }

    /** Writes the slot's row, in the batch that it is in already or in a new one. */
    place(slot: Slot, batch: Batch): void {
        while (this.batchOf.length <= slot) this.batchOf.push(null);
        if (this.batchOf[slot] === batch) {
            batch.update(this.rowOf[slot]);
            return;
        }
        this.erase(slot);
        this.rowOf = withRoom(this.rowOf, slot + 1);
        this.batchOf[slot] = batch;
        this.rowOf[slot] = batch.add(slot);
    }

    move(slot: Slot): void {
        if (slot < this.batchOf.length) this.batchOf[slot]?.update(this.rowOf[slot]);
    }

    erase(slot: Slot): void {
        const batch = slot < this.batchOf.length ? this.batchOf[slot] : null;
        if (!batch) return;
        const moved = batch.remove(this.rowOf[slot]);
        if (moved !== NO_SLOT) this.rowOf[moved] = this.rowOf[slot];
        this.batchOf[slot] = null;
    }

    queue(batch: Drawable): void {
        if (batch.queued) return;
        batch.queued = true;
        this.queued.push(batch);
    }

    /** Has it uploaded in the frame after this one. */
    queueAgain(batch: Drawable): void {
        this.later.push(batch);
    }

    upload(): void {
        while (this.queued.length > 0) {
            const batch = this.queued.pop()!;
            batch.queued = false;
            if (this.batches.has(batch)) this.uploadedBytes += batch.upload();
        }
        while (this.later.length > 0) this.queue(this.later.pop()!);
    }

    destroy(): void {
        this.showStates(false);
        this.layersChanged.off();
        this.queued.length = 0;
    }
}
