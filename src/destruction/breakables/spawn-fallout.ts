// Makes debris of the pieces that have come loose from a structure. One group takes all of a structure's, so that
// steady fire counts as one fracture against the budgets.
import { hashToUnit, hashToVector } from '../../core/random';
import type { Vector } from '../../core/vector';
import { addScaled, copy, length, limit, multiply, scale, subtract, vector } from '../../core/vector';
import { innerRadius, largestFactor } from '../../geometry/shape';
import { SpawnDescription, spawnInstance } from '../../instances/actions/spawn';
import { surfaceHit } from '../../instances/data/colliders';
import type { World } from '../../instances/data/world';
import { findExits } from '../structures/exit';
import { velocityAt } from '../structures/mass';
import { localCenter, toWorld } from '../structures/spaces';
import type { Fallout } from '../structures/structure';
import type { Breakable } from './breakable';
import type { BreakableWorld } from './breakable-world';
import { createDebrisGroup } from './create-group';
import type { DebrisGroup } from './debris';
import { addDebrisGroup, hasRoomForFracture } from './debris';
import type { StructureView } from './structure-view';

/** Loose pieces are this much smaller, as if their edges had gone to dust. At full size they would lock in the hole. */
const LOOSE_SCALE = 0.88;
/** The speed at which a piece leaves a hole, in units of √(gravity × the way out), which looks alike at any size. */
const EXIT_FACTOR = 2;
/** Metres a second that a hit can give the pieces. */
const MAX_HIT_SPEED = 12;
/** A piece's speed varies by this share, up or down. */
const VARIATION = 0.4;
/** Metres by which a ray starts again beyond a surface. */
const RAY_SKIP = 1e-3;

const position = vector();
const linearVelocity = vector();
const angularVelocity = vector();
const size = vector();
const offset = vector();
const rayStart = vector();
const rayPath = vector();
const surface = surfaceHit();
const description = Object.assign(new SpawnDescription(), { position, linearVelocity, angularVelocity, scale: size });

/** Whether the budgets let a structure show more debris now. It counts as one break, and as one fracture. */
export function admitFallout(breakables: BreakableWorld, breakable: Breakable): boolean {
    const { budgets } = breakables;
    if (!budgets.admit('events')) return false;
    const isAdmitted = hasRoomForFallout(breakables, breakable);
    budgets.count(isAdmitted ? 'fracturesAdmitted' : 'fracturesDenied');
    return isAdmitted || breakable.config.fallback;
}

function hasRoomForFallout({ debris }: BreakableWorld, { debris: group }: Breakable): boolean {
    return (!!group && debris.active.has(group)) || hasRoomForFracture(debris);
}

/** Spawns the first `count` pieces of some fallout, and takes them out of it. */
export function spawnFallout(
    breakables: BreakableWorld, breakable: Breakable, view: StructureView, fallout: Fallout, count: number
): void {
    const { world } = breakables, { structure } = view, { tree, transform } = structure, { part, hit } = fallout;
    const exitOf = findExits(structure, fallout);
    // A structure has no scatter to fall back on, so its largest pieces stand in for one.
    if (!hasRoomForFallout(breakables, breakable)) {
        fallout.pieces.sort((a, b) => tree.leaves[b].volume - tree.leaves[a].volume);
        fallout.pieces.splice(breakable.config.maxDebrisPieces);
    }
    const { pool } = obtainFalloutGroup(breakables, breakable, view);
    const leaves = fallout.pieces.splice(0, count).map(piece => tree.leaves[piece]);
    const center = hit?.point ?? toWorld(vector(), part, localCenter(structure, leaves));
    const push = hit ? limit(copy(vector(), hit.velocity), MAX_HIT_SPEED) : vector();

    description.rotation = part.rotation;
    description.lifetime = pool.settings.lifetime.enabled ? pool.settings.lifetime.time : Infinity;
    scale(size, transform.scale, LOOSE_SCALE);
    for (const leaf of leaves) {
        const [piece] = leaf.pieces, radius = leaf.shape!.outerRadius * largestFactor(size);
        const factor = 1 + (hashToUnit(breakable.serial, piece) * 2 - 1) * VARIATION;
        toWorld(position, part, multiply(position, leaf.center, transform.scale));
        subtract(offset, position, center);
        scale(linearVelocity, offset, breakable.config.burstSpeed / (length(offset) + radius));
        addScaled(linearVelocity, linearVelocity, push, factor);
        const { direction, depth, headStart } = exitOf(leaf);
        // It starts past the narrowest part of its hole, where it would be a few frames later.
        const lead = headStart && clearWay(world, breakable, direction, headStart, innerRadius(leaf.shape!, size));
        addScaled(position, position, direction, lead);
        const way = radius + Math.max(depth - lead, 0);
        steerOut(direction, Math.sqrt(length(world.gravity) * way) * EXIT_FACTOR * factor);
        hashToVector(angularVelocity, breakable.serial, ~piece);
        addScaled(angularVelocity, part.spin, angularVelocity, length(linearVelocity) * VARIATION / radius);
        addScaled(linearVelocity, linearVelocity, velocityAt(offset, part, position), 1);
        description.piece = piece;
        spawnInstance(world, pool, description);
    }
}

/** How much of `range` a ball at `position` can go, before it meets a collider that is not its breakable's own. */
function clearWay(world: World, breakable: Breakable, direction: Vector, range: number, radius: number): number {
    const { colliders } = world, { debrisGroup, debrisMask } = breakable.config, reach = range + radius;
    for (let gone = 0; colliders && gone < reach; gone += RAY_SKIP) {
        addScaled(rayStart, position, direction, gone);
        scale(rayPath, direction, reach - gone);
        if (!colliders.raycast(rayStart, rayPath, debrisGroup, debrisMask, surface)) break;
        gone += (reach - gone) * surface.fraction;
        const isOwn = breakable.host.owns?.(breakable, surface.collider!);
        surface.collider = null;
        if (!isOwn) return Math.max(gone - radius, 0);
    }
    return range;
}

/** Turns `linearVelocity` mostly along a hole's exit, if it has one, at no less than some speed. */
function steerOut(exit: Vector, leastSpeed: number): void {
    if (length(exit) === 0) return;
    const speed = Math.max(length(linearVelocity) * (1 - VARIATION), leastSpeed);
    addScaled(linearVelocity, scale(linearVelocity, linearVelocity, VARIATION), exit, speed);
}

export function obtainFalloutGroup(breakables: BreakableWorld, breakable: Breakable, view: StructureView): DebrisGroup {
    const { debris: last, config } = breakable, { transform, material } = view.structure;
    if (last && breakables.debris.groups.has(last)) return last;
    const { volumeFactor, position: { y: height } } = transform;
    const traits = { isFracture: true, density: material.density / LOOSE_SCALE ** 3, volumeFactor, height };
    const group = breakable.debris = createDebrisGroup(breakables, config, view.set, traits, (pool) => {
        view.setPool(pool);
        return () => view.setPool(null);
    });
    addDebrisGroup(group, breakable.id);
    return group;
}
