import type { Material } from 'playcanvas';
import { FILTER_NEAREST, GraphNode, MeshInstance, PIXELFORMAT_RGBA32F, Texture } from 'playcanvas';
import { Bounds } from '../../core/bounds';
import type { Slot } from '../../core/handles';
import type { PoseSink } from '../../instances/data/pool';
import { FULL_SIZE } from '../../instances/data/table';
import type { Shadows } from '../../render/mesh-instances';
import { setBounds, setMaterials, setShadows } from '../../render/mesh-instances';
import type { Drawable, Renderer } from '../../render/renderer';
import { STATE_COLORS } from '../../render/state-view';
import { PIECE_FEED, POSE_TEXELS, POSE_TEXTURE } from './piece-feed';
import type { PieceMeshes } from './piece-meshes';

export interface PageStyle extends Shadows {
    /** One for each surface. */
    readonly materials: readonly Material[];
    readonly layers: readonly number[];
    readonly mirrored: boolean;
}

const POSE_FLOATS = POSE_TEXELS * 4;

const bounds = new Bounds();

/** The pieces of one broken prop, in a page. */
export class PieceSink implements PoseSink {
    dirty = true;
    readonly bounds = new Bounds();

    constructor(readonly page: PiecePage, readonly slots: readonly Slot[]) {}

    draw(): void {
        if (this.dirty) return;
        this.dirty = true;
        this.page.touch();
    }

    move(): void {
        this.draw();
    }

    erase(): void {
        this.draw();
    }
}

/** Broken copies of one prop that are drawn together: a texture of poses, and a draw for each surface. */
export class PiecePage implements Drawable {
    readonly meshInstances: MeshInstance[];
    queued = false;
    readonly sinks: PieceSink[] = [];
    private readonly poses: Float32Array;
    private readonly texture: Texture;
    private warming = false;

    constructor(private readonly renderer: Renderer, private readonly source: PieceMeshes, readonly style: PageStyle) {
        const width = source.copiesPerPage * POSE_TEXELS, height = source.packed.pieces.length;
        this.poses = new Float32Array(width * height * 4);
        this.texture = new Texture(renderer.device, {
            name: POSE_TEXTURE, width, height, format: PIXELFORMAT_RGBA32F, mipmaps: false,
            minFilter: FILTER_NEAREST, magFilter: FILTER_NEAREST, levels: [this.poses as never]
        });
        const node = new GraphNode('Debris');
        this.meshInstances = source.meshes.map((mesh, i) => {
            const meshInstance = new MeshInstance(mesh, style.materials[i], node);
            meshInstance.flipFacesFactor = style.mirrored ? -1 : 1;
            meshInstance.setInstancing(source.copyIndices, true);
            meshInstance.setParameter(POSE_TEXTURE, this.texture);
            return setShadows(meshInstance, style);
        });
    }

    get isFull(): boolean {
        return this.sinks.length === this.source.copiesPerPage;
    }

    /** Draws it once with nothing in it, so that the first break does not wait for shaders to compile. */
    warmUp(): void {
        this.warming = true;
        this.touch();
    }

    /** @param slots - The pool's own list of members. */
    open(slots: readonly Slot[]): PieceSink {
        this.touch();
        return this.sinks[this.sinks.push(new PieceSink(this, slots)) - 1];
    }

    close(sink: PieceSink): void {
        const last = this.sinks.pop()!;
        if (last !== sink) this.sinks[this.sinks.indexOf(sink)] = last;
        last.dirty = true;
        this.touch();
    }

    touch(): void {
        if (!this.renderer.batches.has(this)) {
            this.renderer.attach(this);
            this.restyle();
        }
        this.renderer.queue(this);
    }

    restyle(): void {
        setMaterials(this.meshInstances, this.style.materials, this.renderer.stateMaterialFor(PIECE_FEED));
        for (const sink of this.sinks) sink.dirty = true;
        this.renderer.queue(this);
    }

    upload(): number {
        const { sinks, warming } = this;
        this.warming = false;
        if (warming) this.renderer.queueAgain(this);
        if (sinks.length === 0 && !warming) {
            this.renderer.detach(this);
            return 0;
        }
        bounds.clear();
        for (let i = 0; i < sinks.length; i++) {
            if (sinks[i].dirty) this.write(sinks[i], i);
            if (sinks[i].slots.length > 0) bounds.addSphere(sinks[i].bounds.min).addSphere(sinks[i].bounds.max);
        }
        if (bounds.min.x === Infinity) bounds.add(0, 0, 0, 0);
        setBounds(this.meshInstances, bounds);
        for (let i = 0; i < this.meshInstances.length; i++) {
            this.meshInstances[i].instancingCount = Math.max(sinks.length, 1);
            this.meshInstances[i].cull = !warming;
        }
        this.texture.upload();
        return this.poses.byteLength;
    }

    destroy(): void {
        this.renderer.detach(this);
        for (const meshInstance of this.meshInstances) meshInstance.destroy();
        this.texture.destroy();
    }

    private write(sink: PieceSink, copy: number): void {
        const { table: { position, rotation, scale, shrink, color, state, piece }, stateView } = this.renderer;
        const { poses, source: { copiesPerPage, packed: { pieces } } } = this, { slots } = sink;
        const row = copiesPerPage * POSE_FLOATS, first = copy * POSE_FLOATS;
        // A piece that has gone is drawn with no size.
        for (let at = first; slots.length < pieces.length && at < poses.length; at += row) {
            poses.fill(0, at + 8, at + 11);
        }
        sink.dirty = false;
        sink.bounds.clear();
        for (let i = 0; i < slots.length; i++) {
            const slot = slots[i], at = first + piece[slot] * row, p = slot * 3, size = shrink[slot] / FULL_SIZE;
            const rgba = stateView ? STATE_COLORS[state[slot]] : color[slot];
            let largest = 0;
            for (let k = 0; k < 3; k++) {
                poses[at + k] = position[p + k];
                poses[at + 8 + k] = scale[p + k] * size;
                largest = Math.max(largest, Math.abs(scale[p + k]));
            }
            poses[at + 3] = 1;
            for (let k = 0; k < 4; k++) {
                poses[at + 4 + k] = rotation[slot * 4 + k];
                poses[at + 12 + k] = (rgba >>> k * 8 & 255) / 255;
            }
            sink.bounds.add(position[p], position[p + 1], position[p + 2], pieces[piece[slot]].reach * largest);
        }
    }
}
