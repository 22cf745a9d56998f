import type { Material } from 'playcanvas';
import { FILTER_NEAREST, GraphNode, MeshInstance, PIXELFORMAT_RGBA32F, Texture } from 'playcanvas';
import { Bounds } from '../../core/bounds';
import type { Slot } from '../../core/handles';
import { setMirrored } from '../../engine/mirroring';
import type { ParameterSet } from '../../engine/parameters';
import { keyOfParameters } from '../../engine/parameters';
import { PiecePose } from '../../instances/data/kernel/layout';
import type { PieceCopy } from '../../instances/data/kernel/pose-kernel';
import type { PoseSink } from '../../instances/data/pool';
import { FULL_SIZE } from '../../instances/data/table';
import type { ShadowFlags } from '../../render/mesh-instances';
import { destroyMeshInstances, setBounds, setMaterials, setShadows } from '../../render/mesh-instances';
import type { Drawable, Renderer } from '../../render/renderer';
import { STATE_COLORS } from '../../render/state-view';
import { PageMesh } from './page-mesh';
import { PIECE_FEED, POSE_TEXELS, POSE_TEXTURE } from './piece-feed';
import type { PieceMeshes } from './piece-meshes';

export interface PageStyle extends ShadowFlags {
    /** One for each mesh. */
    readonly materials: readonly Material[];
    readonly layers: readonly number[];
    readonly mirrored: boolean;
}

/** The pieces of a copy that are no instances, as those of a structure that have not come loose. */
export interface RigidPieces {
    sink: PieceSink | null;
    /** Writes their `PiecePose`s, each in its piece's row from `first` on, and grows `bounds` to hold them. */
    writePoses(poses: Float32Array, first: number, rowFloats: number, bounds: Bounds): void;
}

const bounds = new Bounds();

/** One broken copy's place in a page. Any change to one of its pieces has all of its poses written again. */
export class PieceSink implements PoseSink, PieceCopy {
    dirty = true;
    readonly bounds = new Bounds();

    constructor(readonly page: PiecePage, readonly slots: readonly Slot[], readonly rigid: RigidPieces | null) {}

    draw(slot: Slot): void {
        this.page.include(slot);
        this.moveAll();
    }

    move(): void {
        this.moveAll();
    }

    moveAll(): void {
        if (this.dirty) return;
        this.dirty = true;
        this.page.markChanged();
    }

    erase(): void {
        this.moveAll();
    }
}

/** Broken copies of one model that are drawn together: one texture of poses, and one draw for each mesh. */
export class PiecePage implements Drawable {
    readonly meshInstances: MeshInstance[];
    queued = false;
    readonly sinks: PieceSink[] = [];
    parametersKey = '';
    private readonly draws: PageMesh[];
    /** The pieces that any copy has had since the page was last empty, and how many of them `draws` list. */
    private readonly pieces = new Set<number>();
    private listedPieces = 0;
    private parameters: readonly ParameterSet[] = [];
    /** The copies that the texture has room for. It grows with the page, as all of it is uploaded for any change. */
    private capacity = 0;
    private poses!: Float32Array;
    private texture: Texture | undefined;

    constructor(private readonly renderer: Renderer, private readonly meshes: PieceMeshes, readonly style: PageStyle) {
        const node = new GraphNode('Debris');
        this.draws = meshes.groups.map(group => new PageMesh(group));
        this.meshInstances = this.draws.map(({ mesh }, i) => {
            const meshInstance = new MeshInstance(mesh, style.materials[i], node);
            setMirrored(meshInstance, style.mirrored);
            meshInstance.setInstancing(meshes.copyIndices, true);
            return setShadows(meshInstance, style);
        });
        this.grow();
    }

    get isFull(): boolean {
        return this.sinks.length === this.meshes.copiesPerPage;
    }

    get isEmpty(): boolean {
        return this.sinks.length === 0;
    }

    /** @param parameters - One set for each mesh. */
    setParameters(parameters: readonly ParameterSet[]): this {
        this.meshInstances.forEach((meshInstance, i) => {
            this.parameters[i]?.detach(meshInstance);
            parameters[i].attach(meshInstance);
        });
        this.parameters = parameters;
        this.parametersKey = keyOfParameters(parameters);
        return this;
    }

    /**
     * Adds a copy to the page.
     * @param slots - The `members` of the copy's pool. The list is shared, not copied, so it stays up to date.
     */
    open(slots: readonly Slot[], rigid: RigidPieces | null): PieceSink {
        this.markChanged();
        if (this.isEmpty) {
            this.pieces.clear();
            this.listedPieces = 0;
        }
        for (const slot of slots) this.include(slot);
        for (let piece = 0; rigid && piece < this.meshes.radii.length; piece++) this.pieces.add(piece);
        const sink = new PieceSink(this, slots, rigid);
        this.sinks.push(sink);
        return sink;
    }

    /** Has the page draw an instance's piece. */
    include(slot: Slot): void {
        this.pieces.add(this.renderer.table.piece[slot]);
    }

    /** Removes a copy. The last copy takes its place. */
    close(sink: PieceSink): void {
        const last = this.sinks.pop()!;
        if (last !== sink) this.sinks[this.sinks.indexOf(sink)] = last;
        last.dirty = true;
        this.markChanged();
    }

    markChanged(): void {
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

    upload(isWarmingUp: boolean): number {
        const { sinks } = this;
        if (sinks.length === 0 && !isWarmingUp) {
            this.renderer.shelve(this);
            return 0;
        }
        if (sinks.length > this.capacity) this.grow();
        if (this.pieces.size > this.listedPieces) this.listNewPieces();
        this.writeDirtyCopies();
        bounds.clear();
        for (let i = 0; i < sinks.length; i++) {
            const sink = sinks[i];
            sink.rigid?.writePoses(this.poses, i * PiecePose.Words, this.capacity * PiecePose.Words, bounds);
            if (sink.slots.length > 0) bounds.addBounds(sink.bounds);
        }
        if (bounds.min.x === Infinity) bounds.add(0, 0, 0, 0);
        setBounds(this.meshInstances, bounds);
        for (let i = 0; i < this.meshInstances.length; i++) {
            this.meshInstances[i].instancingCount = Math.max(sinks.length, 1);
            this.meshInstances[i].cull = !isWarmingUp;
        }
        this.texture!.upload();
        return this.poses.byteLength;
    }

    destroy(): void {
        this.renderer.detach(this);
        destroyMeshInstances(this.meshInstances, this.parameters);
        for (const draw of this.draws) draw.destroy();
        this.texture!.destroy();
    }

    private listNewPieces(): void {
        const pieces = [...this.pieces];
        for (const draw of this.draws) draw.list(pieces, this.listedPieces);
        this.listedPieces = pieces.length;
    }

    /** Replaces the texture with one that has room for the copies, and for half as many again. */
    private grow(): void {
        const { meshes, sinks } = this;
        this.capacity = Math.min(Math.floor(sinks.length * 1.5) + 1, meshes.copiesPerPage);
        const width = this.capacity * POSE_TEXELS;
        const height = meshes.radii.length;
        this.poses = new Float32Array(width * height * 4);
        this.texture?.destroy();
        this.texture = new Texture(this.renderer.device, {
            name: POSE_TEXTURE, width, height, format: PIXELFORMAT_RGBA32F, mipmaps: false,
            minFilter: FILTER_NEAREST, magFilter: FILTER_NEAREST, levels: [this.poses as never]
        });
        for (const meshInstance of this.meshInstances) meshInstance.setParameter(POSE_TEXTURE, this.texture);
        for (const sink of sinks) sink.dirty = true;
    }

    private writeDirtyCopies(): void {
        const { sinks, renderer: { table: { kernel }, stateView } } = this;
        if (kernel) {
            kernel.writePiecePoses(this.poses, sinks, this.meshes.radii, stateView && STATE_COLORS);
            return;
        }
        for (let i = 0; i < sinks.length; i++) {
            if (sinks[i].dirty) this.writeCopy(sinks[i], i);
        }
    }

    /** Writes the poses of one copy's pieces, and measures the copy's bounds. The pose kernel does the same. */
    private writeCopy(sink: PieceSink, copy: number): void {
        const { table: { position, rotation, scale, shrink, color, state, piece }, stateView } = this.renderer;
        const { poses, capacity, meshes: { radii } } = this;
        const { slots } = sink;
        const rowFloats = capacity * PiecePose.Words;
        const first = copy * PiecePose.Words;
        if (slots.length < radii.length) {
            // A piece that the copy does not have is drawn with a scale of 0. The others get theirs back below.
            for (let at = first + PiecePose.Scale; at < poses.length; at += rowFloats) {
                poses[at] = poses[at + 1] = poses[at + 2] = 0;
            }
        }
        sink.dirty = false;
        sink.bounds.clear();
        for (let i = 0; i < slots.length; i++) {
            const slot = slots[i];
            const from = slot * 3;
            const to = first + piece[slot] * rowFloats;
            const size = shrink[slot] / FULL_SIZE;
            const rgba = stateView ? STATE_COLORS[state[slot]] : color[slot];
            let largestScale = 0;
            for (let k = 0; k < 3; k++) {
                poses[to + PiecePose.Position + k] = position[from + k];
                poses[to + PiecePose.Scale + k] = scale[from + k] * size;
                largestScale = Math.max(largestScale, Math.abs(scale[from + k]));
            }
            poses[to + PiecePose.Position + 3] = 1;
            for (let k = 0; k < 4; k++) {
                poses[to + PiecePose.Rotation + k] = rotation[slot * 4 + k];
                poses[to + PiecePose.Color + k] = (rgba >>> k * 8 & 255) / 255;
            }
            const radius = radii[piece[slot]] * largestScale;
            sink.bounds.add(position[from], position[from + 1], position[from + 2], radius);
        }
    }
}
