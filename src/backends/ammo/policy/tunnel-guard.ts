import { Bounds } from '../../../core/bounds';
import type { Slot } from '../../../core/handles';
import { loadQuaternion, saveQuaternion } from '../../../core/quaternion';
import { SlotRecords } from '../../../core/slot-records';
import type { Vector } from '../../../core/vector';
import { accumulate, addScaled, copy, dot, length, load, save, scale, subtract, vector } from '../../../core/vector';
import { sweep } from '../../../geometry/collide';
import { Solid } from '../../../geometry/solid';
import { Zone } from '../../../instances/data/spatial-index';
import { BodyMode } from '../../../instances/data/states';
import { ORIGIN, writeTransform } from '../transform';
import type { PolicyContext } from './context';
import type { Obstacle, Obstacles } from './obstacles';
import { ShapeSweep, givesWay } from './shape-sweep';

/** A body's path is checked each time that it has moved by this share of its inner radius, or by these metres. */
const SAFE_TRAVEL = 0.5;
const MAX_SAFE_TRAVEL = 0.15;
/** The share of its inner radius by which a body that is put back overlaps the surface, so that Bullet finds it. */
const OVERLAP = 0.1;
/** Surfaces that a body is set on in turn, as in a corner. After that it is squeezed, and goes back along its path. */
const MAX_SURFACES = 3;
/** The share of its speeds that a body loses when it is stopped again, and has made no way at all. */
const JAM_LOSS = 0.5;
/** Substeps for which a body is checked after a collider has moved nearby. One that has landed is still pushed out. */
const NEAR_SUBSTEPS = 4;

/**
 * `Start` and `Rotation` are the last pose known to be good, and `Slack` the metres that the centre may still go from
 * there unchecked. A turn uses up `Lever` of them for each radian. `NearUntil` and `PutBackAt` count substeps: the last
 * with a moving collider near, and the last that was corrected.
 */
const enum Field { Word, Slack, Lever, NearUntil, PutBackAt, Start, Rotation = 8, Stride = 12 }

/** The body's last good pose, and the body as it is now. */
const before = new Solid();
const solid = new Solid();
const ray = new Solid();
const region = new Bounds();
const start = before.position;
const end = solid.position;
const from = vector();
const path = vector();
const normal = vector();
const velocity = vector();

/**
 * Puts back each body that has gone half way into an obstacle, or across an edge of one. Bullet's CCD sweeps only a
 * ball, and is too dear for the speeds at which that begins: a coin needs only a fall of a millimetre.
 */
export class TunnelGuard {
    private readonly bodies = new SlotRecords(Field.Stride);
    private substep = 1;
    /** The body being checked. */
    private radius = 0;
    private innerRadius = 0;
    private readonly shapeSweep: ShapeSweep;
    /** The first surface on its path, and the path up to there, as that surface's collider saw it. */
    private readonly hit = {
        collider: null as Obstacle | null, fraction: 0, normal: vector(), from: vector(), path: vector()
    };

    constructor(private readonly context: PolicyContext, private readonly obstacles: Obstacles) {
        this.shapeSweep = new ShapeSweep(context, obstacles);
    }

    watch(slot: Slot, word: number): void {
        const { table } = this.context.world;
        if (table.pool[slot].settings.ccd.mode === 'off') return this.forget(slot);
        const at = this.bodies.obtain(slot), { data } = this.bodies, innerRadius = table.innerRadiusOf(slot);
        data[at + Field.Word] = word;
        data[at + Field.Lever] = Math.sqrt(Math.max(table.radius[slot] ** 2 - innerRadius ** 2, 0));
        this.context.bodies.locate(slot, solid);
        this.keepPose(at, innerRadius);
    }

    /** For a body that has been put ahead of the table's pose, by a guess that may have taken it through something. */
    checkFromTable(slot: Slot): void {
        const at = this.bodies.find(slot);
        if (at >= 0) save(this.bodies.data, at + Field.Start, load(start, this.context.world.table.position, slot * 3));
    }

    forget(slot: Slot): void {
        this.bodies.delete(slot);
    }

    /** A moving collider can pass through a body that is still. */
    beforeStep(): void {
        const { world: { index }, colliders: { movers } } = this.context;
        for (let i = 0; i < movers.length && this.bodies.size > 0; i++) {
            const { moving, mode, solid: { position }, velocity: own, radius } = movers[i];
            if (!moving) continue;
            const horizon = this.context.horizonOf(movers[i]);
            addScaled(end, position, own, mode === BodyMode.Kinematic ? -horizon : horizon);
            region.clear().addSphere(position, radius).addSphere(end, radius);
            index.searchBox(Zone.Bodies, region, this.markNear);
        }
    }

    /** This runs for every body in every substep, so it keeps to plain numbers. */
    afterSubstep(): void {
        const { data, slots, size } = this.bodies, { memory: { ammo, layout }, step } = this.context.bodies;
        const substep = ++this.substep, { substepTime } = step;
        let heap = ammo.HEAPF32;
        for (let i = 0, at = 0; i < size; i++, at += Field.Stride) {
            const word = data[at + Field.Word] | 0, center = word + layout.transform + ORIGIN, last = at + Field.Start;
            const w = word + layout.angularVelocity;
            const spin = Math.sqrt(heap[w] * heap[w] + heap[w + 1] * heap[w + 1] + heap[w + 2] * heap[w + 2]);
            const slack = data[at + Field.Slack] -= spin * substepTime * data[at + Field.Lever];
            const x = heap[center] - data[last], y = heap[center + 1] - data[last + 1];
            const z = heap[center + 2] - data[last + 2];
            if (!(Math.sqrt(x * x + y * y + z * z) > slack || substep <= data[at + Field.NearUntil])) continue;
            this.check(slots[i], at);
            heap = ammo.HEAPF32;
        }
    }

    private keepPose(at: number, innerRadius: number): void {
        const { data } = this.bodies;
        save(data, at + Field.Start, end);
        saveQuaternion(data, at + Field.Rotation, solid.rotation);
        data[at + Field.Slack] = Math.min(innerRadius * SAFE_TRAVEL, MAX_SAFE_TRAVEL);
    }

    private readonly markNear = (slot: Slot): boolean => {
        const at = this.bodies.find(slot);
        if (at >= 0) this.bodies.data[at + Field.NearUntil] = this.substep + NEAR_SUBSTEPS;
        return true;
    };

    private check(slot: Slot, at: number): void {
        const { obstacles, context: { world: { table }, bodies } } = this;
        this.radius = table.radius[slot];
        this.innerRadius = table.innerRadiusOf(slot);
        bodies.locate(slot, solid);
        obstacles.search(slot, load(start, this.bodies.data, at + Field.Start), subtract(path, end, start));
        const travel = length(path), rayReach = travel + this.innerRadius * SAFE_TRAVEL;
        if (obstacles.mayBeWithin(end, travel + this.radius, rayReach)) this.guard(slot, at);
        obstacles.clear();
        this.keepPose(at, this.innerRadius);
    }

    private guard(slot: Slot, at: number): void {
        const { world: { table }, bodies: { memory: { ammo, layout } } } = this.context, { data } = this.bodies;
        const word = data[at + Field.Word] | 0, isRepeat = data[at + Field.PutBackAt] === this.substep - 1;
        loadQuaternion(before.rotation, data, at + Field.Rotation);
        solid.setShape(table.shapeOf(slot), load(from, table.scale, slot * 3));
        const isCenterHit = this.findHit(false);
        if (isCenterHit) this.guardCenter(slot, word, isRepeat);
        if (!this.guardShape(slot, word, isRepeat) && !isCenterHit) return;
        writeTransform(ammo.HEAPF32, word + layout.transform, end, solid.rotation);
        data[at + Field.PutBackAt] = this.substep;
    }

    /**
     * Puts the body back from `hit`. It keeps its speed, for the next substep to make an impact of, unless that has
     * just failed to stop it.
     */
    private guardCenter(slot: Slot, word: number, isRepeat: boolean): void {
        const { hit } = this, { bodies } = this.context;
        // In a squeeze, static colliders have the last word.
        let surfaces = 0;
        do {
            this.putBack(surfaces < MAX_SURFACES);
            if (isRepeat) this.stop(word, hit.collider!, hit.normal);
        } while (++surfaces <= MAX_SURFACES + 1 && this.findHitAgain(slot, surfaces > MAX_SURFACES));
        hit.collider = null;
        bodies.store.get(slot)!.native.activate();
    }

    private guardShape(slot: Slot, word: number, isRepeat: boolean): boolean {
        const collider = this.shapeSweep.stop(solid, this.radius, this.innerRadius, before);
        if (!collider) return false;
        if (isRepeat && !givesWay(collider, this.radius)) this.jam(word, collider);
        // The sweep minds only edges, and may have moved the centre toward a face.
        if (this.findHitAgain(slot, false)) this.guardCenter(slot, word, false);
        return true;
    }

    /** For an `end` that has been moved, and may have other obstacles on the way to it. */
    private findHitAgain(slot: Slot, staticOnly: boolean): boolean {
        this.obstacles.search(slot, start, subtract(path, end, start));
        return this.findHit(staticOnly);
    }

    /** Follows the centre from `start` to `end`, among the obstacles that have been found. */
    private findHit(staticOnly: boolean): boolean {
        const { obstacles } = this;
        this.hit.fraction = 2;
        for (let i = 0; i < obstacles.count; i++) {
            const obstacle = obstacles.found[i]!;
            const counts = staticOnly ? obstacle.mode === BodyMode.Static : !givesWay(obstacle, this.radius);
            if (counts) this.castAt(obstacle);
        }
        return this.hit.fraction <= 1;
    }

    private castAt(collider: Obstacle): void {
        const { hit } = this, { bodies, colliders: { bodyRays } } = this.context, { mode } = collider;
        const lead = bodies.leadOf(mode);
        bodyRays.carry(from, collider, start, lead + bodies.step.substepTime);
        subtract(path, bodyRays.carry(path, collider, end, lead), from);
        // The ray goes a little further, since a body that is nearly through may be pushed out on the far side.
        scale(path, path, 1 + this.innerRadius * SAFE_TRAVEL / (length(path) || 1));
        // The box around a mesh spares most of its rays.
        const isBoxed = mode === BodyMode.Static && !collider.isExact;
        const isClear = isBoxed && sweep(ray.setSphere(from, 0), path, collider.solid, normal) > 1;
        const fraction = isClear ? Infinity : bodyRays.cast(collider, from, path, normal);
        if (fraction < hit.fraction) {
            hit.collider = collider;
            hit.fraction = fraction;
            copy(hit.normal, normal);
            copy(hit.from, from);
            scale(hit.path, path, fraction);
        }
    }

    /** Moves `end` out from the hit, to where the body just touches: along the surface's normal, or along its path. */
    private putBack(alongNormal: boolean): void {
        const { hit, innerRadius } = this, { bodies, colliders: { bodyRays } } = this.context;
        const startHeight = -dot(hit.path, hit.normal), extent = solid.extent(scale(normal, hit.normal, -1));
        const height = Math.max(Math.min(extent, startHeight), innerRadius) - innerRadius * OVERLAP;
        if (alongNormal) addScaled(end, addScaled(end, hit.from, hit.path, 1), hit.normal, height);
        else addScaled(end, hit.from, hit.path, Math.max(1 - height / startHeight, 0));
        bodyRays.carry(end, hit.collider!, end, -bodies.leadOf(hit.collider!.mode));
    }

    /** Takes away the speed at which the body goes into a collider. */
    private stop(word: number, collider: Obstacle, away: Vector): void {
        const { bodies: { memory: { ammo: { HEAPF32: heap }, layout } }, colliders: { bodyRays } } = this.context;
        const surfaceSpeed = dot(bodyRays.velocityAt(velocity, collider, end), away);
        const closing = surfaceSpeed - dot(load(velocity, heap, word + layout.linearVelocity), away);
        accumulate(heap, word + layout.linearVelocity, away, Math.max(closing, 0));
    }

    /** A body that is wedged between edges may get no contact that holds it, and would gather speed for ever. */
    private jam(word: number, collider: Obstacle): void {
        const { bodies: { memory: { ammo: { HEAPF32: heap }, layout } }, colliders: { bodyRays } } = this.context;
        const linear = word + layout.linearVelocity, angular = word + layout.angularVelocity;
        const loss = (this.shapeSweep.fraction - 1) * JAM_LOSS;
        subtract(path, load(path, heap, linear), bodyRays.velocityAt(velocity, collider, end));
        accumulate(heap, linear, path, loss);
        accumulate(heap, angular, load(velocity, heap, angular), loss);
    }
}
