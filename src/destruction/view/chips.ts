import {
    BUFFER_DYNAMIC, ConeGeometry, GraphNode, LAYERID_WORLD, Mesh, MeshInstance, StandardMaterial, VertexBuffer
} from 'playcanvas';
import { Bounds } from '../../core/bounds';
import { hashToUnit, hashToVector } from '../../core/random';
import type { Vector } from '../../core/vector';
import { addScaled, multiply, save, vector } from '../../core/vector';
import { ROW_WORDS } from '../../render/batch';
import { setBounds, setShadows } from '../../render/mesh-instances';
import type { Drawable, Renderer } from '../../render/renderer';

/** Chips that are emitted together. */
export interface ChipBurst {
    readonly center: Vector;
    /** Half the size of the box in which the chips start. */
    readonly spread: Vector;
    /** The velocity that all the chips share. */
    readonly velocity: Vector;
    /** Metres a second of random velocity along each axis, at most. */
    readonly speed: number;
    /** Metres across. */
    readonly size: number;
    readonly count: number;
    /** As `packColor` gives it. */
    readonly color: number;
}

/** The simulation's clock and gravity, which are read afresh in each frame. */
export interface ChipEnvironment {
    readonly time: number;
    readonly gravity: Vector;
}

const CAPACITY = 1024;
/** Seconds that a chip lasts, at most. */
const LIFETIME = 0.7;

/** The numbers that describe one chip. */
const enum ChipField { Origin = 0, Velocity = 3, StartTime = 6, Lifetime = 7, Size = 8, Color = 9, Stride = 10 }

const bounds = new Bounds();
const scratch = vector();

/** The built-in particle effect: a ring buffer of chips for the whole app, in one draw. Chips hit nothing. */
export class Chips implements Drawable {
    readonly style = { layers: [LAYERID_WORLD] };
    readonly meshInstances: MeshInstance[];
    queued = false;
    private readonly chips = new Float64Array(CAPACITY * ChipField.Stride);
    private readonly words = new Uint32Array(CAPACITY * ROW_WORDS);
    private readonly floats = new Float32Array(this.words.buffer);
    private readonly buffer: VertexBuffer;
    private readonly material = new StandardMaterial();
    /** Chips are numbered in the order of emission. All before `first` have expired, and `next` is yet to come. */
    private first = 0;
    private next = 0;

    constructor(private readonly renderer: Renderer, private readonly environment: ChipEnvironment) {
        const { device, format, materials } = renderer;
        const mesh = Mesh.fromGeometry(device, new ConeGeometry({ heightSegments: 1, capSegments: 3, height: 0.8 }));
        const meshInstance = new MeshInstance(mesh, materials.acquire(this.material), new GraphNode('Chips'));
        this.buffer = new VertexBuffer(device, format, CAPACITY, { usage: BUFFER_DYNAMIC, data: this.words.buffer });
        meshInstance.setInstancing(this.buffer, true);
        this.meshInstances = [setShadows(meshInstance, { castShadows: false, receiveShadows: true })];
        this.show();
        renderer.warmUp(this);
    }

    get isIdle(): boolean {
        return this.first === this.next;
    }

    emit({ center, spread, velocity, speed, size, count, color }: ChipBurst): void {
        const { chips } = this;
        for (let n = 0; n < count; n++) {
            const id = this.next++;
            const at = id % CAPACITY * ChipField.Stride;
            hashToVector(scratch, id, 0);
            multiply(scratch, scratch, spread);
            addScaled(scratch, center, scratch, 2);
            save(chips, at + ChipField.Origin, scratch);
            hashToVector(scratch, id, 1);
            addScaled(scratch, velocity, scratch, speed * 2);
            save(chips, at + ChipField.Velocity, scratch);
            chips[at + ChipField.StartTime] = this.environment.time;
            chips[at + ChipField.Lifetime] = LIFETIME * (0.5 + hashToUnit(id, 6) / 2);
            chips[at + ChipField.Size] = size * (0.4 + hashToUnit(id, 7));
            chips[at + ChipField.Color] = color;
        }
        this.first = Math.max(this.first, this.next - CAPACITY);
        this.show();
    }

    upload(isWarmingUp: boolean): number {
        const [meshInstance] = this.meshInstances;
        let rows = this.writeRows();
        if (rows === 0) {
            if (!isWarmingUp) {
                this.renderer.shelve(this);
                return 0;
            }
            rows = 1;
            bounds.add(0, 0, 0, 0);
        }
        const bytes = rows * ROW_WORDS * 4;
        meshInstance.cull = !isWarmingUp;
        meshInstance.instancingCount = rows;
        setBounds(this.meshInstances, bounds);
        this.buffer.unlock(0, bytes);
        this.renderer.queueForNextFrame(this);
        return bytes;
    }

    destroy(): void {
        this.renderer.detach(this);
        this.meshInstances[0].destroy();
        this.buffer.destroy();
        this.renderer.materials.release(this.material);
        this.material.destroy();
    }

    private show(): void {
        if (!this.renderer.batches.has(this)) this.renderer.attach(this);
        this.renderer.queue(this);
    }

    /** Writes a row of the instance buffer for each live chip, and sets `bounds`. Returns the count of rows. */
    private writeRows(): number {
        let rows = 0;
        bounds.clear();
        for (let id = this.first; id < this.next; id++) {
            if (this.writeRow(id, rows * ROW_WORDS)) rows++;
            else if (rows === 0) this.first++;
        }
        return rows;
    }

    /** Writes a chip's matrix and colour from word `row` on. Returns false, and writes nothing, if it has expired. */
    private writeRow(id: number, row: number): boolean {
        const { chips, floats: m, environment: { time, gravity } } = this;
        const at = id % CAPACITY * ChipField.Stride;
        const age = time - chips[at + ChipField.StartTime];
        const progress = age / chips[at + ChipField.Lifetime];
        if (progress >= 1) return false;

        // The chip shrinks with age, and tumbles about two axes.
        const size = chips[at + ChipField.Size] * (1 - progress * progress);
        const cosA = Math.cos(id + age * 9);
        const sinA = Math.sin(id + age * 9);
        const cosB = Math.cos(id * 2.4 + age * 6) * size;
        const sinB = Math.sin(id * 2.4 + age * 6) * size;
        m[row] = cosA * size;
        m[row + 1] = sinA * size;
        m[row + 4] = -sinA * cosB;
        m[row + 5] = cosA * cosB;
        m[row + 6] = sinB;
        m[row + 8] = sinA * sinB;
        m[row + 9] = -cosA * sinB;
        m[row + 10] = cosB;

        const origin = at + ChipField.Origin;
        const velocity = at + ChipField.Velocity;
        const fall = age * age / 2;
        m[row + 12] = chips[origin] + chips[velocity] * age + gravity.x * fall;
        m[row + 13] = chips[origin + 1] + chips[velocity + 1] * age + gravity.y * fall;
        m[row + 14] = chips[origin + 2] + chips[velocity + 2] * age + gravity.z * fall;
        m[row + 15] = 1;
        this.words[row + 16] = chips[at + ChipField.Color];
        bounds.add(m[row + 12], m[row + 13], m[row + 14], size);
        return true;
    }
}
