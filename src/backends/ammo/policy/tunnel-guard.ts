import { Bounds } from '../../../core/bounds';
import type { Slot } from '../../../core/handles';
import { loadQuaternion, quaternion, saveQuaternion } from '../../../core/quaternion';
import { SlotRecords } from '../../../core/slot-records';
import { accumulate, addScaled, copy, dot, length, load, save, scale, subtract, vector } from '../../../core/vector';
import { sweep } from '../../../geometry/collide';
import { Solid } from '../../../geometry/solid';
import { Zone } from '../../../instances/data/spatial-index';
import { BodyMode } from '../../../instances/data/states';
import type { AmmoCollider } from '../collider';
import { ORIGIN, readTransform } from '../transform';
import type { PolicyContext } from './context';
import { ShapeSweep } from './shape-sweep';

/** A body's path is checked each time that it has moved by this share of its inner radius. */
const SAFE_TRAVEL = 0.5;
/** Metres of inner radius. */
const THICK = 0.1;
/** The share of its inner radius by which a body that is put back overlaps the surface, so that Bullet finds it. */
const OVERLAP = 0.1;
/** Surfaces that a body is set on in turn, as in a corner. After that it is squeezed, and goes back along its path. */
const MAX_SURFACES = 3;

/**
 * `Start` and `Rotation` are the last pose known to be good, and `Safe` the square of the travel from there that needs
 * no ray. The other two count substeps: the last with a moving collider near, and the last that was corrected.
 */
const enum Field { Word, Safe, NearUntil, PutBackAt, Start, Rotation = 7, Stride = 11 }

const solid = new Solid();
const ray = new Solid();
const region = new Bounds();
const rotation = quaternion();
const start = vector();
const end = vector();
const from = vector();
const path = vector();
const normal = vector();
const velocity = vector();

/**
 * Puts back each body that has gone half way into one of the game's colliders, or through it. Bullet's CCD sweeps only
 * a ball, and is too dear for the speeds at which that begins: a coin needs only a fall of a millimetre.
 */
export class TunnelGuard {
    private readonly bodies = new SlotRecords(Field.Stride);
    private substep = 1;
    /** The body being checked. */
    private radius = 0;
    private innerRadius = 0;
    private staticOnly = false;
    private isSwept = false;
    private readonly shapeSweep: ShapeSweep;
    /** The first surface on its path, and the path up to there, as that surface's collider saw it. */
    private readonly hit = {
        collider: null as AmmoCollider | null, fraction: 0, normal: vector(), from: vector(), path: vector()
    };

    constructor(private readonly context: PolicyContext) {
        this.shapeSweep = new ShapeSweep(context);
    }

    watch(slot: Slot, word: number): void {
        const { table } = this.context.world;
        if (table.pool[slot].settings.ccd.mode === 'off') return this.forget(slot);
        const at = this.bodies.obtain(slot), { data } = this.bodies;
        data[at + Field.Word] = word;
        data[at + Field.Safe] = (table.innerRadiusOf(slot) * SAFE_TRAVEL) ** 2;
        this.keepPose(at);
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
        const { data, slots, size } = this.bodies, { ammo, layout } = this.context.bodies.memory;
        const substep = ++this.substep;
        // Bullet itself pushes a thick body back out, if that is less than half way through.
        const thickSafe = this.context.colliders.rays.thinnest ** 2;
        let heap = ammo.HEAPF32;
        for (let i = 0, at = 0; i < size; i++, at += Field.Stride) {
            const center = (data[at + Field.Word] | 0) + layout.transform + ORIGIN, last = at + Field.Start;
            const x = heap[center] - data[last], y = heap[center + 1] - data[last + 1];
            const z = heap[center + 2] - data[last + 2];
            const own = data[at + Field.Safe], safe = own > (THICK * SAFE_TRAVEL) ** 2 ? Math.max(own, thickSafe) : own;
            if (!(x * x + y * y + z * z > safe || substep <= data[at + Field.NearUntil])) continue;
            load(start, data, last);
            load(end, heap, center);
            this.check(slots[i], at);
            this.keepPose(at);
            heap = ammo.HEAPF32;
        }
    }

    private keepPose(at: number): void {
        const { data } = this.bodies, { ammo, layout } = this.context.bodies.memory;
        readTransform(ammo.HEAPF32, (data[at + Field.Word] | 0) + layout.transform, end, rotation);
        save(data, at + Field.Start, end);
        saveQuaternion(data, at + Field.Rotation, rotation);
    }

    private readonly markNear = (slot: Slot): boolean => {
        const at = this.bodies.find(slot);
        if (at >= 0) this.bodies.data[at + Field.NearUntil] = this.substep + 1;
        return true;
    };

    private check(slot: Slot, at: number): void {
        const { shapeSweep } = this, { table } = this.context.world, word = this.bodies.data[at + Field.Word] | 0;
        this.radius = table.radius[slot];
        this.innerRadius = table.innerRadiusOf(slot);
        this.isSwept = shapeSweep.open(slot, word, this.innerRadius);
        if (this.isSwept) loadQuaternion(shapeSweep.startRotation, this.bodies.data, at + Field.Rotation);
        let isHit = this.findHit(slot, false);
        if (this.isSwept) shapeSweep.cast(start, end);
        this.isSwept = false;
        if (shapeSweep.fraction < Math.min(this.hit.fraction, 1)) {
            shapeSweep.putBack(word, end);
            isHit = this.findHit(slot, false);
        }
        if (isHit) this.correct(slot, at);
    }

    private findHit(slot: Slot, staticOnly: boolean): boolean {
        const { world: { table }, colliders: { rays } } = this.context;
        const { collisionGroup, collisionMask } = table.pool[slot].settings, reach = this.isSwept ? this.radius : 0;
        this.staticOnly = staticOnly;
        this.hit.fraction = 2;
        rays.forEachAlong(start, subtract(velocity, end, start), reach, collisionGroup, collisionMask, this.castAt);
        return this.hit.fraction <= 1;
    }

    private readonly castAt = (collider: AmmoCollider): number => {
        const { hit } = this, { bodies, colliders: { bodyRays } } = this.context, { mode } = collider;
        if (this.staticOnly && mode !== BodyMode.Static) return 1;
        // Of two free bodies, it is the smaller that would have to give way.
        if (mode === BodyMode.Dynamic && collider.radius < this.radius) return 1;
        const lead = bodies.leadOf(mode);
        bodyRays.carry(from, collider, start, lead + bodies.step.substepTime);
        subtract(path, bodyRays.carry(path, collider, end, lead), from);
        // The ray goes a little further, since a body that is nearly through may be pushed out on the far side.
        scale(path, path, 1 + this.innerRadius * SAFE_TRAVEL / (length(path) || 1));
        // The box around a mesh spares most of its rays.
        const isBoxed = mode === BodyMode.Static && !collider.isExact;
        const isClear = isBoxed && sweep(ray.setSphere(from, 0), path, collider.solid, normal) > 1;
        const fraction = isClear ? Infinity : bodyRays.cast(collider, from, path, normal);
        if (fraction > 1 && this.isSwept) this.shapeSweep.consider(collider, start, end);
        if (fraction < hit.fraction) {
            hit.collider = collider;
            hit.fraction = fraction;
            copy(hit.normal, normal);
            copy(hit.from, from);
            scale(hit.path, path, fraction);
        }
        return 1;
    };

    /** The body keeps its speed, for the next substep to make an impact of, unless that has just failed to stop it. */
    private correct(slot: Slot, at: number): void {
        const { world: { table }, bodies } = this.context, { data } = this.bodies, { ammo, layout } = bodies.memory;
        const { native, word } = bodies.store.get(slot)!, isRepeat = data[at + Field.PutBackAt] === this.substep - 1;
        bodies.locate(slot, table.loadSolid(slot, solid));
        // In a squeeze, static colliders have the last word.
        let surfaces = 0;
        do {
            this.putBack(surfaces < MAX_SURFACES);
            if (isRepeat) this.stop(word);
        } while (++surfaces <= MAX_SURFACES + 1 && this.findHit(slot, surfaces > MAX_SURFACES));
        save(ammo.HEAPF32, word + layout.transform + ORIGIN, end);
        data[at + Field.PutBackAt] = this.substep;
        this.hit.collider = null;
        native.activate();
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

    private stop(word: number): void {
        const { hit } = this, { bodies: { memory: { ammo, layout } }, colliders: { bodyRays } } = this.context;
        const surfaceSpeed = dot(bodyRays.velocityAt(velocity, hit.collider!, end), hit.normal);
        const closing = surfaceSpeed - dot(load(velocity, ammo.HEAPF32, word + layout.linearVelocity), hit.normal);
        accumulate(ammo.HEAPF32, word + layout.linearVelocity, hit.normal, Math.max(closing, 0));
    }
}
