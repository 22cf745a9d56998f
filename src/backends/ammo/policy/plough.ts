import { Bounds } from '../../../core/bounds';
import type { Slot } from '../../../core/handles';
import { NO_SLOT } from '../../../core/handles';
import { ZERO, addScaled, dot, length, load, normalize, scale, subtract, vector } from '../../../core/vector';
import { gapBetween, sweep } from '../../../geometry/collide';
import { Solid } from '../../../geometry/solid';
import { MAX_PLOUGH_SPEED, STILL_SPEED } from '../../../instances/data/colliders';
import type { Pool } from '../../../instances/data/pool';
import { collides } from '../../../instances/data/pool';
import { Zone } from '../../../instances/data/spatial-index';
import { BodyMode, State } from '../../../instances/data/states';
import { canTouch, heightOf, ploughs } from '../../../instances/state/predicates';
import { noteAwake } from '../../../instances/state/rest';
import { addVelocity } from '../../../instances/state/velocity';
import type { AmmoCollider } from '../collider';
import type { PolicyContext } from './context';
import type { HitPrediction } from './hit-prediction';
import { heightOfBottom, isLightDebris } from './light-debris';

/** Light debris within so many metres of a collider is kicked, at so many metres a second more than the collider's. */
const KICK_GAP = 0.02;
const KICK_SPEED = 1.5;

const breakable = { solid: new Solid(), velocity: vector() };
const target = new Solid();
const path = vector();
const normal = vector();
const away = vector();
const velocity = vector();
const region = new Bounds();

/**
 * Senders and moving breakables plough debris: they push it without feeling it, and Bullet has no one-way contacts.
 * What rests in such a collider's way is revived. A solver then pushes its own bodies with its copy of the collider,
 * and Ammo's are given their speed here. So is light debris in Ammo, which would wedge itself under a character.
 */
export class Plough {
    private collider!: AmmoCollider;
    /** Whether a character has debris in Ammo at its feet in this step. */
    private isWading = false;
    /** Whether breakable instances, which plough debris too, may be moving in Ammo. */
    private hasBreakables = false;

    constructor(private readonly context: PolicyContext, private readonly hits: HitPrediction) {}

    /** Call before a step, and before the struck instances are revived. */
    update(): void {
        const { world: { index, pools }, group, colliders: { movers }, horizon } = this.context;
        // A search of Ammo's bodies makes the index catch up with all their moves.
        const bodies = movers.length > 0 && group.bodyCount > 0 && pools.some(isDebrisInAmmo) ? Zone.Bodies : 0;
        this.isWading = false;
        this.hasBreakables = group.awake.size > 0 && pools.some(isBreakableInAmmo) && pools.some(isDebris);
        for (let i = 0; i < movers.length; i++) {
            const collider = this.collider = movers[i], speed = length(collider.velocity);
            const zones = bodies | (collider.ploughs && collider.moving ? Zone.Resting : 0);
            if (zones === 0 || collider.mode !== BodyMode.Dynamic || speed > MAX_PLOUGH_SPEED) continue;
            scale(path, collider.velocity, horizon * 2);
            collider.solid.addTo(region.clear(), speed * horizon * 2 + KICK_GAP);
            index.searchBox(zones, region, this.consider);
        }
        if (this.hasBreakables && pools.some(isDebrisInAmmo)) this.ploughWithBreakables();
    }

    /**
     * Drops a character's contacts with what it kicks, so that pieces which jam against others do not hold it up, and
     * a moving breakable instance's contacts with debris.
     */
    beforeSolve(): void {
        if (!this.isWading && !this.hasBreakables) return;
        const { manifolds, store } = this.context.bodies;
        manifolds.open();
        for (let i = 0; i < manifolds.count; i++) {
            const manifold = manifolds.at(i);
            for (let side = 0; side < 2 && manifolds.pointCount(manifold) > 0; side++) {
                const slot = store.slotAt(manifolds.words, manifolds.bodyOf(manifold, 1 - side));
                const isIgnored = slot !== NO_SLOT && this.ignores(manifolds.bodyOf(manifold, side), slot);
                if (isIgnored) manifolds.setPointCount(manifold, 0);
            }
        }
    }

    private ploughWithBreakables(): void {
        const { world: { index, table }, group: { awake }, horizon } = this.context;
        for (let i = 0; i < awake.size; i++) {
            const slot = awake.slots[i], speed = length(load(breakable.velocity, table.linearVelocity, slot * 3));
            if (!table.pool[slot].isBreakable || speed < STILL_SPEED || speed > MAX_PLOUGH_SPEED) continue;
            scale(path, breakable.velocity, horizon * 2);
            table.loadSolid(slot, breakable.solid).addTo(region.clear(), speed * horizon * 2);
            index.searchBox(Zone.Bodies, region, this.considerForBreakable, slot);
        }
    }

    private readonly considerForBreakable = (slot: Slot, mover: Slot): boolean => {
        const { world } = this.context, { table } = world;
        const isLoose = isDebrisInAmmo(table.pool[slot]) && table.state[slot] === State.Dynamic;
        if (!isLoose || !canTouch(world, mover, slot)) return true;
        if (sweep(breakable.solid, path, table.loadSolid(slot, target), normal) <= 1) this.shove(slot, breakable, 0);
        return true;
    };

    private ignores(body: number, slot: Slot): boolean {
        const { world, colliders, bodies: { manifolds, store } } = this.context;
        const other = store.slotAt(manifolds.words, body);
        if (other !== NO_SLOT) return world.table.body[other] === BodyMode.Dynamic && ploughs(world, other, slot);
        const collider = this.isWading && colliders.at(body);
        return !!collider && collider.isUpright && this.isKicked(collider, slot);
    }

    private readonly consider = (slot: Slot): boolean => {
        const { collider } = this, { table, sharedGroup } = this.context.world, pool = table.pool[slot];
        const isPloughed = collider.moving && collides(pool.settings, collider.group, collider.ploughs);
        if (!isPloughed && !this.isKicked(collider, slot)) return true;
        this.isWading ||= !isPloughed && collider.isUpright;
        table.loadSolid(slot, target);
        const isTouching = !isPloughed && gapBetween(collider.solid, target, normal, KICK_GAP) <= KICK_GAP;
        if (!isTouching && sweep(collider.solid, path, target, normal) > 1) return true;
        const isInAmmo = pool.group === sharedGroup && table.state[slot] === State.Dynamic;
        if (table.isResting(slot)) this.hits.strike(slot);
        else if (isInAmmo) this.shove(slot, collider, isPloughed ? 0 : KICK_SPEED);
        return true;
    };

    private isKicked(collider: AmmoCollider, slot: Slot): boolean {
        const { world } = this.context;
        if (!collider.isExact || !isLightDebris(world, collider, slot)) return false;
        // What the collider stands on, and what it carries, stay where they are.
        const height = heightOf(world, slot);
        return height > heightOfBottom(world, collider.solid) && height < dot(collider.solid.position, world.up) &&
            collides(world.table.pool[slot].settings, collider.group, collider.mask);
    }

    /** Sends `target` away over the ground, `extraSpeed` faster than the collider comes. */
    private shove(slot: Slot, collider: Pick<AmmoCollider, 'solid' | 'velocity'>, extraSpeed: number): void {
        const { world, bodies } = this.context, { table, up } = world;
        subtract(away, target.position, collider.solid.position);
        // A collider that comes from above squeezes the instance out sideways.
        const descent = Math.max(-dot(collider.velocity, up), 0) * Number(dot(away, up) < 0);
        normalize(addScaled(away, away, up, -dot(away, up)));
        subtract(velocity, collider.velocity, load(velocity, table.linearVelocity, slot * 3));
        const shortfall = dot(velocity, away) + descent + extraSpeed;
        if (shortfall <= 0) return;
        addVelocity(table, slot, scale(away, away, shortfall), ZERO);
        noteAwake(world, slot);
        bodies.push(slot);
    }
}

function isDebris({ pieces }: Pool): boolean {
    return !!pieces;
}

function isBreakableInAmmo({ isBreakable, group }: Pool): boolean {
    return isBreakable && group.traits.holdsGameBodies;
}

function isDebrisInAmmo({ pieces, group }: Pool): boolean {
    return !!pieces && group.traits.holdsGameBodies;
}
