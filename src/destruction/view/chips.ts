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

/** A puff of chips. */
export interface Puff {
    readonly center: Vector;
    /** Half the size of the box in which they start. */
    readonly spread: Vector;
    readonly velocity: Vector;
    /** Metres a second in every direction, and metres across. */
    readonly speed: number;
    readonly size: number;
    readonly count: number;
    readonly color: number;
}

const CAPACITY = 1024;
/** Seconds, at most. */
const LIFETIME = 0.7;

const enum Field { Origin = 0, Velocity = 3, Born = 6, Life = 7, Size = 8, Color = 9, Stride = 10 }

const bounds = new Bounds();
const scratch = vector();

/** The built-in particle effect: one ring of chips for the whole app, in one draw. They collide with nothing. */
export class Chips implements Drawable {
    readonly style = { layers: [LAYERID_WORLD] };
    readonly meshInstances: MeshInstance[];
    queued = false;
    private readonly chips = new Float64Array(CAPACITY * Field.Stride);
    private readonly words = new Uint32Array(CAPACITY * ROW_WORDS);
    private readonly floats = new Float32Array(this.words.buffer);
    private readonly buffer: VertexBuffer;
    private readonly material = new StandardMaterial();
    /** Counts of all the chips there have been: those before `first` are dead. */
    private first = 0;
    private next = 0;
    private warming = true;

    constructor(private readonly renderer: Renderer, private readonly world: { time: number; gravity: Vector }) {
        const { device, format, materials } = renderer;
        const mesh = Mesh.fromGeometry(device, new ConeGeometry({ heightSegments: 1, capSegments: 3, height: 0.8 }));
        const meshInstance = new MeshInstance(mesh, materials.acquire(this.material), new GraphNode('Chips'));
        this.buffer = new VertexBuffer(device, format, CAPACITY, { usage: BUFFER_DYNAMIC, data: this.words.buffer });
        meshInstance.setInstancing(this.buffer, true);
        this.meshInstances = [setShadows(meshInstance, { castShadows: false, receiveShadows: true })];
        this.show();
    }

    get isIdle(): boolean {
        return this.first === this.next;
    }

    emit({ center, spread, velocity, speed, size, count, color }: Puff): void {
        const { chips } = this;
        for (let n = 0; n < count; n++) {
            const id = this.next++, at = id % CAPACITY * Field.Stride;
            multiply(scratch, hashToVector(scratch, id, 0), spread);
            save(chips, at + Field.Origin, addScaled(scratch, center, scratch, 2));
            save(chips, at + Field.Velocity, addScaled(scratch, velocity, hashToVector(scratch, id, 1), speed * 2));
            chips[at + Field.Born] = this.world.time;
            chips[at + Field.Life] = LIFETIME * (0.5 + hashToUnit(id, 6) / 2);
            chips[at + Field.Size] = size * (0.4 + hashToUnit(id, 7));
            chips[at + Field.Color] = color;
        }
        this.first = Math.max(this.first, this.next - CAPACITY);
        this.show();
    }

    upload(): number {
        const [meshInstance] = this.meshInstances, { warming } = this;
        let rows = 0;
        bounds.clear();
        for (let id = this.first; id < this.next; id++) {
            if (this.write(id % CAPACITY * Field.Stride, rows * ROW_WORDS, id)) rows++;
            else if (rows === 0) this.first++;
        }
        this.warming = false;
        if (rows === 0 && !warming) {
            this.renderer.detach(this);
            return 0;
        }
        // The first frame draws one chip of no size, to have the shader compiled.
        if (rows === 0) bounds.add(0, 0, 0, 0);
        meshInstance.cull = !warming;
        meshInstance.instancingCount = rows ||= 1;
        setBounds(this.meshInstances, bounds);
        this.buffer.unlock(0, rows * ROW_WORDS * 4);
        this.renderer.queueAgain(this);
        return rows * ROW_WORDS * 4;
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

    /** False if the chip is dead. */
    private write(at: number, row: number, id: number): boolean {
        const { chips, floats: m, world: { time, gravity } } = this;
        const age = time - chips[at + Field.Born], spent = age / chips[at + Field.Life];
        if (spent >= 1) return false;
        const size = chips[at + Field.Size] * (1 - spent * spent), fall = age * age / 2;
        const cosA = Math.cos(id + age * 9), sinA = Math.sin(id + age * 9);
        const cosB = Math.cos(id * 2.4 + age * 6) * size, sinB = Math.sin(id * 2.4 + age * 6) * size;
        m[row] = cosA * size;
        m[row + 1] = sinA * size;
        m[row + 4] = -sinA * cosB;
        m[row + 5] = cosA * cosB;
        m[row + 6] = sinB;
        m[row + 8] = sinA * sinB;
        m[row + 9] = -cosA * sinB;
        m[row + 10] = cosB;
        m[row + 12] = chips[at] + chips[at + 3] * age + gravity.x * fall;
        m[row + 13] = chips[at + 1] + chips[at + 4] * age + gravity.y * fall;
        m[row + 14] = chips[at + 2] + chips[at + 5] * age + gravity.z * fall;
        m[row + 15] = 1;
        this.words[row + 16] = chips[at + Field.Color];
        bounds.add(m[row + 12], m[row + 13], m[row + 14], size);
        return true;
    }
}
