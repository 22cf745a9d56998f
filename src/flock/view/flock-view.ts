import type { AppBase, Entity } from 'playcanvas';
import { Color, Mat4, Quat, Vec3 } from 'playcanvas';
import { load, save } from '../../core/vector';
import { Frustums } from '../../engine/frustums';
import type { FallenModel } from '../animation/baked-clips';
import type { Flock } from '../sim/flock';
import { Agent, FULL_FRIGHT } from '../sim/layout';
import { SHADE_SEQUENCE, variationOf } from '../sim/variation';
import type { AgentModel } from './agent-model';
import { FlockBatch, FlockUniforms } from './flock-batch';
import { BANKING_GRAVITY } from './flock-feed';
import { LevelSorter } from './level-sorter';

/** @enum {string} */
export const ForwardAxis = { '-Z': '-z', '+Z': '+z', '-X': '-x', '+X': '+x', '-Y': '-y', '+Y': '+y' } as const;
export type ForwardAxis = typeof ForwardAxis[keyof typeof ForwardAxis];

/** The Euler angles that turn each axis to -Z. */
const TO_FORWARD: Record<ForwardAxis, [number, number, number]> = {
    '-z': [0, 0, 0], '+z': [0, 180, 0], '-x': [0, -90, 0], '+x': [0, 90, 0], '-y': [90, 0, 0], '+y': [-90, 0, 0]
};

/** How agents look, apart from their model. */
interface FlockLook {
    readonly forwardAxis: ForwardAxis;
    readonly color: Color;
    readonly colorVariation: number;
    readonly banking: number;
    /** Degrees to either side. */
    readonly wingAngle: number;
    readonly tailAngle: number;
    readonly beatRate: number;
    readonly animationSpeed: number;
    /** The distance from the camera at which each level ends. */
    readonly distances: readonly number[];
}

/** One agent's model in world space. The position is that of the model's pivot. */
export interface DrawnAgent {
    /** For `modelIn`. */
    pose: [phase: number, fright: number];
    position: Vec3;
    rotation: Quat;
    scale: Vec3;
    linearVelocity: Vec3;
    color: Color;
}

/** How far an animal that runs leans into a turn, against one that flies. */
const RUNNING_LEAN = 0.1;

/** Draws a flock, and owns the engine resources for that. */
export class FlockView {
    private readonly uniforms = new FlockUniforms();
    private readonly batches: FlockBatch[];
    private readonly sorter: LevelSorter;
    private readonly frustums: Frustums;
    /** How far from its position an agent of size 1 is ever drawn. */
    private readonly reach: number;
    private readonly toForward = new Quat();
    /** The entity's up vector, when it was last finite and not zero. */
    private readonly up = Vec3.UP.clone();
    private look!: FlockLook;
    private drawnVersion = -1;
    /** Whether the first batch has every row, for the cameras too. */
    private drawsAll = false;

    /** @param levels - From the nearest. Two may have one model. */
    constructor(
        app: AppBase, private readonly entity: Entity, private readonly flock: Flock,
        private readonly levels: readonly AgentModel[]
    ) {
        this.batches = levels.map(level => new FlockBatch(app, entity.name, level, this.uniforms));
        this.frustums = new Frustums(app, levels[0].model.layers);
        this.sorter = new LevelSorter(this.batches, this.frustums);
        this.reach = Math.max(...levels.map(({ reach }) => reach));
    }

    setLook(look: FlockLook): void {
        const { uniforms, flock: { settings } } = this, { r, g, b, a = 1 } = look.color;
        const [calm, frightened] = this.cadenceOf(look);
        this.look = look;
        this.drawnVersion = -1;
        this.flock.setCadence(calm, frightened);
        this.sorter.limits = look.distances;
        this.toForward.setFromEulerAngles(...TO_FORWARD[look.forwardAxis]);
        this.flock.setModelHeight(this.heightOf(this.levels[0]));
        for (const { modelMatrix, level } of this.batches) modelMatrix.set(level.matrixFor(this.toForward).data);
        uniforms.look.set([settings.size, settings.sizeVariation, look.colorVariation]);
        uniforms.beat.set([look.wingAngle * Math.PI / 180, look.tailAngle * Math.PI / 180, calm, frightened]);
        uniforms.color.set([r, g, b, a].map(value => Math.max(value, 0)));
        uniforms.up[3] = look.banking * (settings.followGround ? RUNNING_LEAN : 1) / BANKING_GRAVITY;
    }

    /** Returns the bytes uploaded, which may be none between steps: the shader interpolates. */
    draw(): number {
        const { batches, uniforms, flock: { agents, clock, settings } } = this;
        const up = settings.followGround ? Vec3.UP : this.entity.up;
        const radius = settings.size * (1 + settings.sizeVariation) * this.reach + agents.topSpeed * clock.lag;
        if (up.lengthSq() > 0) this.up.copy(up);
        save(uniforms.up, 0, this.up);
        uniforms.look[3] = clock.lag;
        for (let i = 0; i < batches.length && agents.count > 0; i++) batches[i].setBounds(agents.box, radius);
        this.sorter.radius = radius;
        return this.upload();
    }

    /** An agent as flock-feed.ts draws it now. */
    describe(slot: number): DrawnAgent {
        const { agents, search } = this.flock, [level] = this.levels;
        const linearVelocity = agents.getVelocity(slot, new Vec3());
        const acceleration = load(new Vec3(), agents.snapshot.rows, agents.rowOf(slot) + Agent.Acceleration);
        const rotation = this.rotationOf(linearVelocity, acceleration);
        const size = search.radiusOf(slot) * 2 / level.space.length;
        const position = agents.getPosition(slot, new Vec3());
        position.addScaled(rotation.transformVector(level.space.center), -size);
        const { color: { r, g, b, a }, colorVariation } = this.look;
        const shade = 1 - colorVariation * (0.5 + 0.5 * variationOf(slot, SHADE_SEQUENCE));
        const color = new Color(r * shade, g * shade, b * shade, a);
        const pose = this.beatOf(slot, linearVelocity.length());
        return { pose, position, rotation, scale: new Vec3(size, size, size), linearVelocity, color };
    }

    /** The nearest level's model, stiff in an agent's pose. */
    modelIn(phase: number, fright: number): FallenModel {
        const [{ clips, model }] = this.levels;
        return clips?.freeze(model, phase, fright) ?? model;
    }

    destroy(): void {
        for (const batch of this.batches) batch.destroy();
        for (const level of new Set(this.levels)) level.destroy();
    }

    /** As a share of the model's longest side. */
    private heightOf({ bounds, space }: AgentModel): number {
        return Math.abs(this.toForward.transformVector(bounds.getHalfExtents(new Vec3())).y) * 2 / space.length;
    }

    /** Beats for each metre, when calm and when frightened. A clip has its own pace at the speed that goes with it. */
    private cadenceOf({ beatRate, animationSpeed }: FlockLook): [number, number] {
        const { minSpeed, maxSpeed } = this.flock.settings, cruise = (minSpeed + maxSpeed) / 2 + 1e-9;
        const [calmTime, frightTime] = this.levels[0].clips?.durations ?? [];
        const calm = (calmTime ? animationSpeed / calmTime : beatRate) / cruise;
        return [calm, frightTime ? animationSpeed / frightTime / (maxSpeed + 1e-9) : calm];
    }

    private upload(): number {
        const { frustums, sorter, batches, drawsAll: drewAll, flock: { agents } } = this, { rows } = agents.snapshot;
        const haveCamerasChanged = frustums.read(), haveAgentsChanged = agents.version !== this.drawnVersion;
        this.drawnVersion = agents.version;
        this.drawsAll = sorter.limits[0] === Infinity && (frustums.count === 0 || frustums.hold(agents.box));
        if (!haveAgentsChanged && (this.drawsAll ? drewAll : !haveCamerasChanged)) return 0;
        return this.drawsAll ? batches[0].uploadAll(rows, agents.count) : sorter.sort(rows, agents.count);
    }

    /** How far an agent is drawn through its beat, and how frightened it looks, each from 0 to 1. */
    private beatOf(slot: number, speed: number): [number, number] {
        const { agents, clock } = this.flock, { rows } = agents.snapshot, row = agents.rowOf(slot);
        const [,, calm, frightened] = this.uniforms.beat, fright = Math.floor(rows[row + Agent.Beat]) / FULL_FRIGHT;
        const distance = speed * clock.lag * rows[row + Agent.MotionScale];
        const beat = rows[row + Agent.Beat] - distance * (calm + (frightened - calm) * fright);
        return [beat - Math.floor(beat), Math.min(fright, 1)];
    }

    /** As the shader computes it. The small offsets keep a zero or vertical velocity from giving NaN. */
    private rotationOf(velocity: Vec3, acceleration: Vec3): Quat {
        const back = new Vec3(0, 0, 1e-9).sub(velocity).normalize();
        const level = new Vec3().cross(this.up, back);
        level.add(new Vec3(1e-5, 2e-5, 3e-5)).normalize();
        const bank = acceleration.dot(level) * this.uniforms.up[3];
        const up = new Vec3().cross(back, level).addScaled(level, bank);
        const basis = new Mat4().setLookAt(back, Vec3.ZERO, up);
        return new Quat().setFromMat4(basis).mul(this.toForward);
    }
}
