import { Bounds } from '../core/bounds';
import type { Slot } from '../core/handles';
import { NO_SLOT } from '../core/handles';
import { spin } from '../core/quaternion';
import { hashToVector } from '../core/random';
import {
    ZERO, addScaled, clamp, copy, cross, dot, length, limit, load, normalize, save, scale, subtract, vector
} from '../core/vector';
import { overlaps, sweep } from '../geometry/collide';
import { turnToLieFlat } from '../geometry/lie-flat';
import { Solid } from '../geometry/solid';
import type { Arc, ArcPlanner } from './arc';
import { IMPACT_SPEED, emptyContact } from './backend';
import { collides } from './pool';
import { Zone } from './spatial-index';
import type { World } from './world';

/** Metres a second: the least with which a flyer leaves a surface, and the most with which it can stay. */
const LEAST_REBOUND = 0.6;
const SETTLING_SPEED = 2;
/** Even what does not bounce as a body does a little as a flyer, which cannot slide or roll. */
const LEAST_RESTITUTION = 0.2;
/** Radians a second. */
const MAX_TUMBLE = 30;
/** A surface can be lain on if its normal has this much of an upward part. */
const LEVEL = 0.7;
/** Bounces after which it is in a crevice and takes any slope, and after which it is wedged and stays as it is. */
const CREVICE_BOUNCES = 12;
const WEDGED_BOUNCES = 32;
/** Hops after which it stops looking for a free place, and climbs onto what is in the way. */
const MAX_HOPS = 16;
/** Seconds in which it tips over onto a face. */
const SETTLING_TIME = 0.15;
/** Instances that overlap at this share of their size cannot both lie there. */
const CORE = 0.92;

const self = new Solid();
const other = new Solid();
const slide = vector();
const turn = vector();
const path = vector();
const normal = vector();
const region = new Bounds();
const contact = emptyContact();

/** What a flyer does when it meets a surface: bounces, or tips onto a face and stays. */
export class Landing {
    private flyer = NO_SLOT;
    private blocker = NO_SLOT;

    constructor(private readonly world: World, private readonly planner: ArcPlanner) {}

    /**
     * Takes an arc that starts at an impact, and changes its velocity. Returns true if the flyer is
     * staying, and then the arc is the whole of its way to rest.
     */
    bounce(slot: Slot, arc: Arc, bounces: number): boolean {
        const { table, up } = this.world;
        const { friction, restitution } = table.pool[slot].settings;
        const into = Math.max(-dot(arc.velocity, arc.normal), 0);
        const rebound = into * clamp(restitution, LEAST_RESTITUTION, 0.8);
        if (table.pool[slot].wantsImpacts && into >= IMPACT_SPEED) this.reportImpact(slot, arc, into + rebound);
        // A tumbling thing lands on a corner, and comes off a little to one side.
        addScaled(slide, arc.velocity, hashToVector(slide, slot, bounces), rebound * 2);
        addScaled(slide, slide, arc.normal, -dot(slide, arc.normal));
        // It keeps a share of its speed. By Coulomb's law alone a graze would skip on for dozens of arcs.
        scale(slide, slide, 1 / (1.25 + 2 * friction));

        const upward = this.world.hasWeight(slot) ? Math.max(dot(arc.normal, up), 0) : 0;
        const mayStay =
            upward > LEVEL
                ? Math.max(rebound, length(slide)) < SETTLING_SPEED
                : bounces > CREVICE_BOUNCES && upward > 0.1;
        if (mayStay && this.settle(slot, arc)) return true;
        if (bounces > WEDGED_BOUNCES && this.world.hasWeight(slot)) {
            // Wedged, with nothing to lie flat on.
            arc.duration = 0;
            return true;
        }

        addScaled(arc.velocity, slide, arc.normal, Math.max(rebound, LEAST_REBOUND * upward, 1e-3));
        scale(turn, cross(turn, arc.normal, slide), 0.5 / table.radius[slot]);
        addScaled(turn, turn, load(path, table.angularVelocity, slot * 3), 0.4);
        save(table.angularVelocity, slot * 3, limit(turn, MAX_TUMBLE));
        return false;
    }

    /** At the end of settling. Returns false if the place is taken, and then the arc's velocity is a hop away. */
    claimPlace(slot: Slot, arc: Arc, hops: number): boolean {
        const { table } = this.world;
        table.loadSolid(slot, self);
        if (this.findBlocker(slot) === NO_SLOT) return true;
        if (hops <= MAX_HOPS) {
            this.hopAway(slot, arc, hops);
            return false;
        }
        for (let n = 0; n < 256 && this.blocker !== NO_SLOT; n++) this.climbOntoBlocker(slot);
        save(table.position, slot * 3, self.position);
        return true;
    }

    /** What was hit is found with a ray, which only a listener makes worth its cost. */
    private reportImpact(slot: Slot, arc: Arc, speedChange: number): void {
        const { planner, world: { table, impacts } } = this;
        if (!planner.cast(slot, arc.origin, scale(path, arc.normal, -this.reachOf(slot)), arc.hitsInstance)) return;
        contact.slot = slot;
        contact.other = planner.hitSlot;
        contact.collider = planner.hit.collider;
        contact.impulse = speedChange * table.massOf(slot);
        addScaled(contact.point, arc.origin, path, planner.hit.fraction);
        copy(contact.normal, arc.normal);
        impacts.onContact(contact);
    }

    /** How far from a flyer's centre a surface that it has met can be. */
    private reachOf(slot: Slot): number {
        return this.world.table.radius[slot] + 0.05;
    }

    private settle(slot: Slot, arc: Arc): boolean {
        const { table } = this.world, { hit } = this.planner;
        // The arc met a plane. The surface itself may have ended before here, or have gone since.
        const reach = this.reachOf(slot);
        if (!this.planner.cast(slot, arc.origin, scale(path, arc.normal, -reach), arc.hitsInstance)) return false;

        turnToLieFlat(turn, table.loadSolid(slot, self), hit.normal);
        spin(self.rotation, turn, 1);
        const lift = self.extent(scale(path, hit.normal, -1)) - hit.fraction * reach * dot(arc.normal, hit.normal);
        scale(arc.velocity, hit.normal, lift / SETTLING_TIME);
        copy(arc.acceleration, ZERO);
        arc.duration = SETTLING_TIME;
        save(table.angularVelocity, slot * 3, scale(turn, turn, 1 / SETTLING_TIME));
        return true;
    }

    private hopAway(slot: Slot, arc: Arc, hops: number): void {
        const { table, up, gravity } = this.world;
        const radius = table.radius[slot];
        // Each instance keeps to a heading of its own. A random walk would hardly leave the crowd.
        addScaled(slide, subtract(slide, self.position, other.position), hashToVector(turn, slot, 0), radius * 8);
        normalize(addScaled(slide, slide, up, -dot(slide, up)));
        // Each try is a little bolder, until one clears the crowd or lands on top of it.
        const speed = Math.sqrt(length(gravity) * radius * (1 + hops * 2));
        addScaled(arc.velocity, scale(slide, slide, speed * 0.5), up, speed);
        save(table.angularVelocity, slot * 3, ZERO);
    }

    private climbOntoBlocker(slot: Slot): void {
        const { table, up } = this.world;
        const height = (table.radius[slot] + table.radius[this.blocker]) * 2;
        addScaled(self.position, self.position, up, height);
        const fall = sweep(self, scale(path, up, -height), table.loadSolid(this.blocker, other), normal);
        addScaled(self.position, self.position, path, Math.min(fall, 0.99));
        this.findBlocker(slot);
    }

    /** Leaves the blocker's solid in `other`. */
    private findBlocker(slot: Slot): Slot {
        this.flyer = slot;
        this.blocker = NO_SLOT;
        region.clear().addSphere(self.position, this.world.table.radius[slot]);
        this.world.index.searchBox(Zone.Bodies | Zone.Resting, region, this.testBlocker);
        return this.blocker;
    }

    private readonly testBlocker = (slot: Slot): boolean => {
        const { table } = this.world;
        const { settings: { collisionGroup, collisionMask }, canSimulate } = table.pool[slot];
        if (canSimulate && table.isSolid(slot) &&
            collides(table.pool[this.flyer].settings, collisionGroup, collisionMask) &&
            overlaps(self, table.loadSolid(slot, other).shrink(CORE))) {
            this.blocker = slot;
        }
        return this.blocker === NO_SLOT;
    };
}
