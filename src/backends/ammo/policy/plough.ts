import { Bounds } from '../../../core/bounds';
import type { Slot } from '../../../core/handles';
import { ZERO, addScaled, dot, length, load, normalize, scale, subtract, vector } from '../../../core/vector';
import { sweep } from '../../../geometry/collide';
import { Solid } from '../../../geometry/solid';
import type { Collider } from '../../../instances/data/colliders';
import { MAX_PLOUGH_SPEED } from '../../../instances/data/colliders';
import { collides } from '../../../instances/data/pool';
import { Zone } from '../../../instances/data/spatial-index';
import { State } from '../../../instances/data/states';
import { noteAwake } from '../../../instances/state/rest';
import { addVelocity } from '../../../instances/state/velocity';
import type { PolicyContext } from './context';
import type { HitPrediction } from './hit-prediction';

const target = new Solid();
const path = vector();
const normal = vector();
const away = vector();
const velocity = vector();
const region = new Bounds();

/**
 * Lets a collider push the instances that it ploughs, which Bullet has no one-way contacts for. Those at rest in its
 * way are revived. A solver then pushes its own with its copy of the collider, and Ammo's are given their speed here.
 */
export class Plough {
    private collider!: Collider;

    constructor(private readonly context: PolicyContext, private readonly hits: HitPrediction) {}

    /** Call before a step, and before the struck instances are revived. */
    update(): void {
        const { world: { index }, colliders: { movers }, horizon } = this.context;
        for (let i = 0; i < movers.length; i++) {
            const collider = this.collider = movers[i], speed = length(collider.velocity);
            if (collider.ploughs === 0 || !collider.moving || speed > MAX_PLOUGH_SPEED) continue;
            scale(path, collider.velocity, horizon * 2);
            collider.solid.addTo(region.clear(), speed * horizon * 2);
            index.searchBox(Zone.Resting | Zone.Bodies, region, this.consider);
        }
    }

    private readonly consider = (slot: Slot): boolean => {
        const { collider } = this, { table, sharedGroup } = this.context.world, pool = table.pool[slot];
        if (!collides(pool.settings, collider.group, collider.ploughs)) return true;
        if (sweep(collider.solid, path, table.loadSolid(slot, target), normal) > 1) return true;
        if (table.isResting(slot)) this.hits.strike(slot);
        else if (pool.group === sharedGroup && table.state[slot] === State.Dynamic) this.shove(slot);
        return true;
    };

    /** Sends `target` away over the ground, at least as fast as the collider comes. */
    private shove(slot: Slot): void {
        const { world, bodies } = this.context, { table, up } = world, { collider } = this;
        subtract(away, target.position, collider.solid.position);
        // A collider that comes from above squeezes the instance out sideways.
        const descent = Math.max(-dot(collider.velocity, up), 0) * Number(dot(away, up) < 0);
        normalize(addScaled(away, away, up, -dot(away, up)));
        subtract(velocity, collider.velocity, load(velocity, table.linearVelocity, slot * 3));
        const shortfall = dot(velocity, away) + descent;
        if (shortfall <= 0) return;
        addVelocity(table, slot, scale(away, away, shortfall), ZERO);
        noteAwake(world, slot);
        bodies.push(slot);
    }
}
