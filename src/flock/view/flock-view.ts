import type { AppBase, Entity } from 'playcanvas';
import { Color, Mat4, Quat, Vec3 } from 'playcanvas';
import { Bounds } from '../../core/bounds';
import { load, save } from '../../core/vector';
import { readTriangles } from '../../engine/meshes';
import type { Model } from '../../engine/model';
import { retainModel } from '../../engine/model';
import { setBounds } from '../../render/mesh-instances';
import type { Flock } from '../sim/flock';
import { Agent } from '../sim/layout';
import { SHADE_SEQUENCE, variationOf } from '../sim/variation';
import { FlockBatch } from './flock-batch';
import { BANKING_GRAVITY } from './flock-feed';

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
}

/** One agent's model in world space. The position is that of the model's pivot. */
export interface DrawnAgent {
    model: Model;
    position: Vec3;
    rotation: Quat;
    scale: Vec3;
    linearVelocity: Vec3;
    color: Color;
}

/** The bounding radius of a model that fits a cube of side 1. */
const UNIT_CUBE_RADIUS = Math.sqrt(3) / 2;

/** Draws a flock, and owns the engine resources for that. */
export class FlockView {
    private readonly batch: FlockBatch;
    private readonly releaseModel: () => void;
    private readonly center = new Vec3();
    /** The model's longest side. */
    private readonly length: number;
    private readonly toForward = new Quat();
    /** The entity's up vector, when it was last finite and not zero. */
    private readonly up = Vec3.UP.clone();
    private look!: FlockLook;
    private drawnVersion = -1;

    /** Throws if the model has no usable vertices. */
    constructor(
        app: AppBase, private readonly entity: Entity, private readonly flock: Flock, private readonly model: Model
    ) {
        const { positions } = readTriangles(model.meshes);
        const bounds = new Bounds();
        const point = new Vec3();
        for (let at = 0; at < positions.length; at += 3) bounds.addSphere(load(point, positions, at));
        bounds.getCenter(this.center);
        bounds.getHalfExtents(point);
        this.length = Math.max(point.x, point.y, point.z, 1e-6) * 2;
        this.releaseModel = retainModel(model);
        this.batch = new FlockBatch(app, { ...model, name: entity.name });
    }

    setLook(look: FlockLook): void {
        const { uniforms } = this.batch;
        const { r, g, b, a = 1 } = look.color;
        const { settings } = this.flock;
        const scale = 1 / this.length;
        const turn = this.toForward.setFromEulerAngles(...TO_FORWARD[look.forwardAxis]);
        const offset = turn.transformVector(this.center).mulScalar(-scale);
        const beatsPerMetre = settings.beatRate * 2 / (settings.minSpeed + settings.maxSpeed + 1e-9);
        this.look = look;
        uniforms.model.set(new Mat4().setTRS(offset, turn, new Vec3(scale, scale, scale)).data);
        uniforms.look.set([settings.size, settings.sizeVariation, look.colorVariation]);
        uniforms.beat.set([look.wingAngle * Math.PI / 180, look.tailAngle * Math.PI / 180, beatsPerMetre]);
        uniforms.color.set([r, g, b, a].map(value => Math.max(value, 0)));
        uniforms.up[3] = look.banking / BANKING_GRAVITY;
    }

    /** Call before rendering. Returns the bytes uploaded, which are none between steps: the shader interpolates. */
    draw(): number {
        const { batch, flock: { agents, clock, settings }, drawnVersion } = this;
        batch.uniforms.look[3] = clock.lag;
        const { up } = this.entity;
        if (up.lengthSq() > 0) this.up.copy(up);
        save(batch.uniforms.up, 0, this.up);
        const reach = settings.size * (1 + settings.sizeVariation) * UNIT_CUBE_RADIUS;
        if (agents.count > 0) setBounds(batch.meshInstances, agents.box, reach + agents.topSpeed * clock.lag);
        this.drawnVersion = agents.version;
        return agents.version === drawnVersion ? 0 : batch.upload(agents.snapshot.rows, agents.count);
    }

    /** An agent as flock-feed.ts draws it now. */
    describe(slot: number): DrawnAgent {
        const { agents, search } = this.flock;
        const { rows } = agents.snapshot;
        const row = agents.rowOf(slot);
        const linearVelocity = agents.getVelocity(slot, new Vec3());
        const acceleration = load(new Vec3(), rows, row + Agent.Acceleration);
        const rotation = this.rotationOf(linearVelocity, acceleration);
        const size = search.radiusOf(slot) * 2 / this.length;
        const position = agents.getPosition(slot, new Vec3());
        position.addScaled(rotation.transformVector(this.center), -size);
        const { color: { r, g, b, a }, colorVariation } = this.look;
        const shade = 1 - colorVariation * (0.5 + 0.5 * variationOf(slot, SHADE_SEQUENCE));
        const color = new Color(r * shade, g * shade, b * shade, a);
        return { model: this.model, position, rotation, scale: new Vec3(size, size, size), linearVelocity, color };
    }

    destroy(): void {
        this.batch.destroy();
        this.releaseModel();
    }

    /** As the shader computes it. The small offsets keep a zero or vertical velocity from giving NaN. */
    private rotationOf(velocity: Vec3, acceleration: Vec3): Quat {
        const back = new Vec3(0, 0, 1e-9).sub(velocity).normalize();
        const level = new Vec3().cross(this.up, back);
        level.add(new Vec3(1e-5, 2e-5, 3e-5)).normalize();
        const bank = acceleration.dot(level) * this.batch.uniforms.up[3];
        const up = new Vec3().cross(back, level).addScaled(level, bank);
        const basis = new Mat4().setLookAt(back, Vec3.ZERO, up);
        return new Quat().setFromMat4(basis).mul(this.toForward);
    }
}
