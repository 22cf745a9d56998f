// Finds each flyer that has settled a place of its own, so that they make heaps, not towers or a single lump.
import { Bounds } from '../../../core/bounds';
import type { Slot } from '../../../core/handles';
import { NO_SLOT } from '../../../core/handles';
import { hashToPerpendicular, hashToVector } from '../../../core/random';
import { ZERO, addScaled, copy, dot, length, normalize, save, scale, subtract, vector } from '../../../core/vector';
import { overlaps, sweep } from '../../../geometry/collide';
import { Solid } from '../../../geometry/solid';
import { Zone } from '../../data/spatial-index';
import type { World } from '../../data/world';
import { canTouch } from '../../state/predicates';
import type { Arc } from './arc';
import { cast, findSurface } from './arc';
import { SETTLING_TIME } from './landing';

/** Hops after which they grow no longer, and the top of a tower will do. */
const BOLDEST_HOP = 6;
/** Hops after which it stops looking for a free place, and climbs onto what is in the way. */
const MAX_HOPS = 16;
/** Places that it then looks at, instances that it climbs over to reach one, and its speed there in metres a second. */
const PLACES_TRIED = 6;
const MAX_CLIMB = 16;
const GLIDE_SPEED = 4;
/** Instances that overlap at this share of their size cannot both lie there. */
const CROWDED_SHARE = 0.92;

const self = new Solid();
const other = new Solid();
const slide = vector();
const turn = vector();
const path = vector();
const spot = vector();
const normal = vector();
const region = new Bounds();
let flyer = NO_SLOT;
let blocker = NO_SLOT;

/** How settling ends. A glide is more settling, elsewhere. */
export const enum Claim { Stays, Leaves, Glides }

/** At the end of settling: it stays, or `arc` is its way to a better place. */
export function claimPlace(world: World, slot: Slot, arc: Arc, hops: number): Claim {
    const { table } = world;
    // What it was settling on may have gone meanwhile. One that has climbed is not over the middle of its support.
    if (hops <= MAX_HOPS + 1 && !findSurface(world, slot, arc)) return Claim.Leaves;
    table.loadSolid(slot, self);
    if (findBlocker(world, slot) === NO_SLOT) {
        if (hops > BOLDEST_HOP || !arc.hitsInstance || !isOnPinnacle(world, slot, hops)) return Claim.Stays;
        copy(other.position, self.position);
    }
    if (hops > MAX_HOPS) return glideToLowestPlace(world, slot, arc, hops);
    hopAway(world, slot, arc, hops);
    return Claim.Leaves;
}

/** Whether there is a long drop right beside it. Pieces that stayed in such places would build towers. */
function isOnPinnacle(world: World, slot: Slot, hops: number): boolean {
    const { table, up } = world, radius = table.radius[slot];
    addScaled(spot, self.position, hashToPerpendicular(turn, up, slot, hops), radius * 1.5);
    return !cast(world, slot, spot, scale(path, up, -radius * 3), true);
}

function hopAway(world: World, slot: Slot, arc: Arc, hops: number): void {
    const { table, up, gravity } = world;
    const radius = table.radius[slot];
    // Each instance keeps to a heading of its own. A random walk would hardly leave the crowd.
    addScaled(slide, subtract(slide, self.position, other.position), hashToVector(turn, slot, 0), radius * 8);
    normalize(addScaled(slide, slide, up, -dot(slide, up)));
    // Each try is a little bolder, until one clears the crowd or lands on top of it.
    const speed = Math.sqrt(length(gravity) * radius * (1 + Math.min(hops, BOLDEST_HOP) * 2));
    addScaled(arc.velocity, scale(slide, slide, speed * 0.5), up, speed);
    save(table.angularVelocity, slot * 3, ZERO);
}

function glideToLowestPlace(world: World, slot: Slot, arc: Arc, hops: number): Claim {
    const { table, up } = world;
    let lowest = Infinity;
    for (let n = 0; n < PLACES_TRIED; n++) {
        scale(slide, hashToPerpendicular(turn, up, slot, hops * PLACES_TRIED + n), table.radius[slot] * n / 2);
        // The ray goes on by its size, so that the place is not in a wall.
        if (n > 0 && cast(world, slot, arc.origin, scale(spot, slide, 1 + 2 / n), false)) continue;
        addScaled(self.position, arc.origin, slide, 1);
        for (let step = 0; step < MAX_CLIMB && findBlocker(world, slot) !== NO_SLOT; step++) {
            climbOntoBlocker(world, slot);
        }
        if (dot(self.position, up) >= lowest) continue;
        lowest = dot(self.position, up);
        subtract(arc.velocity, self.position, arc.origin);
    }
    arc.duration = Math.max(length(arc.velocity) / GLIDE_SPEED, SETTLING_TIME);
    scale(arc.velocity, arc.velocity, 1 / arc.duration);
    copy(arc.acceleration, ZERO);
    save(table.angularVelocity, slot * 3, ZERO);
    return Claim.Glides;
}

function climbOntoBlocker(world: World, slot: Slot): void {
    const { table, up } = world;
    const height = (table.radius[slot] + table.radius[blocker]) * 2;
    addScaled(self.position, self.position, up, height);
    const fall = sweep(self, scale(path, up, -height), table.loadSolid(blocker, other), normal);
    addScaled(self.position, self.position, path, Math.min(fall, 0.99));
}

/** Leaves the blocker's solid in `other`. */
function findBlocker(world: World, slot: Slot): Slot {
    flyer = slot;
    region.clear().addSphere(self.position, world.table.radius[slot]);
    blocker = world.index.searchBox(Zone.Bodies | Zone.Resting, region, isOutOfTheWay, world);
    return blocker;
}

function isOutOfTheWay(slot: Slot, world: World): boolean {
    const { table } = world;
    const canBlock = table.pool[slot].canSimulate && table.isSolid(slot) && canTouch(world, flyer, slot);
    return !canBlock || !overlaps(self, table.loadSolid(slot, other).shrink(CROWDED_SHARE));
}
