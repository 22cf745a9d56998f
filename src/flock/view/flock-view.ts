import type { AppBase, Entity } from 'playcanvas';
import { Color, Mat4, Quat, Vec3 } from 'playcanvas';
import { Bounds } from '../../core/bounds';
import { SHADE_SEQUENCE, variationOf } from '../sim/variation';
import { load, save } from '../../core/vector';
import { readTriangles } from '../../engine/meshes';
import type { Model } from '../../engine/model';
import { retainModel } from '../../engine/model';
import type { Flock } from '../flock';
import { Field } from '../sim/layout';
import { FlockBatch } from './flock-batch';
import { BANKING_GRAVITY } from './flock-feed';
import { setBounds } from '../../render/mesh-instances';
import type { SpawnOptions } from '../../app/spawn-options';

/** @enum {string} */
export const ForwardAxis = { '-Z': '-z', '+Z': '+z', '-X': '-x', '+X': '+x', '-Y': '-y', '+Y': '+y' } as const;
export type ForwardAxis = typeof ForwardAxis[keyof typeof ForwardAxis];

/** The Euler angles that turn each axis to -Z. */
const TO_FORWARD: Record<ForwardAxis, [number, number, number]> = {
    '-z': [0, 0, 0], '+z': [0, 180, 0], '-x': [0, -90, 0], '+x': [0, 90, 0], '-y': [90, 0, 0], '+y': [-90, 0, 0]
};

/** How agents look, apart from their model. */
export interface FlockLook {
    readonly forwardAxis: ForwardAxis;
    readonly color: Color;
    readonly colorVariation: number;
    readonly banking: number;
    /** Degrees to either side. */
    readonly wingAngle: number;
    readonly tailAngle: number;
}

/** Of a model that fits a cube of side 1, from its centre. */
const REACH = Math.sqrt(3) / 2;

/** A flock together with the engine resources that draw it. */
export class FlockView {
    private readonly batch: FlockBatch;
    private readonly letGo: () => void;
    private readonly center = new Vec3();
    /** The model's longest side. */
    private readonly length: number;
    private readonly toForward = new Quat();
    /** The entity's last usable up. */
    private readonly up = Vec3.UP.clone();
    private look!: FlockLook;
    private drawnVersion = -1;

    /** Throws if the model has no usable vertices. */
    constructor(app: AppBase, private readonly entity: Entity, private readonly flock: Flock, readonly model: Model) {
        const { positions } = readTriangles(model.meshes), bounds = new Bounds(), point = new Vec3();
        for (let at = 0; at < positions.length; at += 3) bounds.addSphere(load(point, positions, at));
        bounds.getCenter(this.center);
        bounds.getHalfExtents(point);
        this.length = Math.max(point.x, point.y, point.z, 1e-6) * 2;
        this.letGo = retainModel(model);
        this.batch = new FlockBatch(app, { ...model, name: entity.name });
    }

    setLook(look: FlockLook): void {
        const { uniforms } = this.batch, { r, g, b, a = 1 } = look.color, { settings } = this.flock;
        const scale = 1 / this.length, turn = this.toForward.setFromEulerAngles(...TO_FORWARD[look.forwardAxis]);
        const offset = turn.transformVector(this.center).mulScalar(-scale);
        const beatsPerMetre = settings.beatRate * 2 / (settings.minSpeed + settings.maxSpeed + 1e-9);
        this.look = look;
        uniforms.model.set(new Mat4().setTRS(offset, turn, new Vec3(scale, scale, scale)).data);
        uniforms.look.set([settings.size, settings.sizeVariation, look.colorVariation]);
        uniforms.beat.set([look.wingAngle * Math.PI / 180, look.tailAngle * Math.PI / 180, beatsPerMetre]);
        uniforms.color.set([r, g, b, a].map(value => Math.max(value, 0)));
        uniforms.up[3] = look.banking / BANKING_GRAVITY;
    }

    /** Before rendering. Returns the bytes uploaded, which are none between steps: the shader interpolates. */
    draw(): number {
        const { batch, flock: { agents, pace, settings }, drawnVersion } = this;
        batch.uniforms.look[3] = pace.lag;
        const { up } = this.entity;
        if (up.lengthSq() > 0) this.up.copy(up);
        save(batch.uniforms.up, 0, this.up);
        const reach = settings.size * (1 + settings.sizeVariation) * REACH;
        if (agents.count > 0) setBounds(batch.meshInstances, agents.box, reach + agents.topSpeed * pace.lag);
        this.drawnVersion = agents.version;
        return agents.version === drawnVersion ? 0 : batch.upload(agents.snapshot.rows, agents.count);
    }

    /** The spawn of an instance that looks as an agent does now, as flock-feed.ts draws it. */
    describe(slot: number): SpawnOptions {
        const { agents, search } = this.flock, { rows } = agents.snapshot, row = agents.rowOf(slot);
        const linearVelocity = agents.getVelocity(slot, new Vec3());
        const rotation = this.rotationOf(linearVelocity, load(new Vec3(), rows, row + Field.Acceleration));
        const size = search.radiusOf(slot) * 2 / this.length;
        const position = agents.getPosition(slot, new Vec3()).addScaled(rotation.transformVector(this.center), -size);
        const { color: { r, g, b, a }, colorVariation } = this.look;
        const shade = 1 - colorVariation * (0.5 + 0.5 * variationOf(slot, SHADE_SEQUENCE));
        const color = new Color(r * shade, g * shade, b * shade, a);
        return { position, rotation, scale: new Vec3(size, size, size), linearVelocity, color };
    }

    destroy(): void {
        this.batch.destroy();
        this.letGo();
    }

    private rotationOf(velocity: Vec3, acceleration: Vec3): Quat {
        const back = new Vec3(0, 0, 1e-9).sub(velocity).normalize();
        const level = new Vec3().cross(this.up, back).add(new Vec3(1e-5, 2e-5, 3e-5)).normalize();
        const up = new Vec3().cross(back, level).addScaled(level, acceleration.dot(level) * this.batch.uniforms.up[3]);
        return new Quat().setFromMat4(new Mat4().setLookAt(back, Vec3.ZERO, up)).mul(this.toForward);
    }
}
