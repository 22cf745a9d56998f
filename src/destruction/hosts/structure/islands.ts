// Follows islands as they fall. Landings are dealt after each substep, so they are the same at any frame rate.
import type { Entity } from 'playcanvas';
import { BODYGROUP_DYNAMIC, BODYMASK_ALL } from 'playcanvas';
import { rotate } from '../../../core/quaternion';
import type { Vector } from '../../../core/vector';
import { addScaled, copy, distance, dot, length, multiply, scale, subtract, vector } from '../../../core/vector';
import type { CompoundBody, CompoundContact } from '../../../engine/compound-bodies';
import { innerRadius } from '../../../geometry/shape';
import type { Collider } from '../../../instances/data/colliders';
import { surfaceHit } from '../../../instances/data/colliders';
import { KILL_DEPTH } from '../../breakables/spawn-pieces';
import { massOfClusters, topSpeedOf, velocityAt } from '../../structures/mass';
import { toWorld } from '../../structures/spaces';
import { crumble } from '../../structures/split';
import type { RigidPart } from '../../structures/structure';
import type { FallingIsland, IslandLanding, PropRegistry } from '../entity/prop';
import { findProp } from '../entity/prop';
import { landIsland } from './land-island';
import { advanceCollapse, limitIslands, syncStructure } from './show-structure';

/** Metres a second. A slower contact is no landing. */
const MIN_CLOSING_SPEED = 0.5;
/** An island is rattling if, after so many substeps, it is within so many metres and so many metres a second. */
const RATTLE_STEPS = 120;
const RATTLE_RANGE = 0.02;
const RATTLE_SPEED = 0.1;

const scratch = vector();
const path = vector();
const hit = surfaceHit();

/** A pass, inside the step. Notes what each island has run into, and where it is now. */
export function followIslands(registry: PropRegistry): void {
    const { structures } = registry, { islands } = structures;
    structures.hasStepped = true;
    if (islands.size === 0) return;
    let isAnyFast = false;
    for (const { island } of islands.values()) isAnyFast ||= topSpeedOf(island) > MIN_CLOSING_SPEED;
    if (isAnyFast) structures.compounds()!.forEachContact(contact => noteContact(registry, contact));
    for (const [body, falling] of islands) {
        if (body.isAsleep && !falling.isMoving) continue;
        falling.isMoving = !body.isAsleep;
        readMotion(falling.island);
        structures.moved.add(falling.prop);
    }
}

/** A pass, once a substep is over. Deals the landings, and sets going the next of what waits to fall. */
export function advanceCollapses(registry: PropRegistry): void {
    const { structures } = registry, { stepsLeft, moved, hasStepped } = structures;
    structures.hasStepped = false;
    if (hasStepped && moved.size + stepsLeft.size > 0) advanceAll(registry);
}

function advanceAll(registry: PropRegistry): void {
    const { structures: { islands, stepsLeft, moved }, breakables } = registry;
    // Listeners wait until all is done, since they may reset or destroy any of these props.
    breakables.dispatcher.hold(() => {
        for (const prop of moved) breakables.index.update(prop);
        for (const [body, falling] of [...islands]) {
            if (falling.isMoving && islands.has(body)) advanceIsland(falling);
        }
        for (const prop of [...stepsLeft.keys()]) advanceCollapse(prop);
        limitIslands(registry);
        if (++registry.structures.movingSteps % RATTLE_STEPS === 0) islands.forEach(stillIfRattling);
        for (const falling of islands.values()) {
            if (falling.isMoving) brakeBeforeGround(falling);
        }
    });
    moved.clear();
    breakables.dispatcher.drain();
}

/** A pass. Islands are drawn between substeps, so those that move need drawing in every frame. */
export function drawIslands({ structures: { islands } }: PropRegistry): void {
    if (islands.size === 0) return;
    for (const falling of islands.values()) {
        if (falling.isMoving || falling.wasDrawnMoving) falling.prop.structureView?.markChanged();
        falling.wasDrawnMoving = falling.isMoving;
    }
}

/** Islands that lie on each other can rattle in place for ever. Bullet sleeps only all of them or none. */
function stillIfRattling(falling: FallingIsland, body: CompoundBody): void {
    const { lastPivot, isMoving, island: { pivot, velocity } } = falling;
    falling.lastPivot = isMoving ? copy(vector(), pivot) : undefined;
    if (isMoving && lastPivot && distance(pivot, lastPivot) < RATTLE_RANGE && length(velocity) < RATTLE_SPEED) {
        body.sleep();
    }
}

function advanceIsland(falling: FallingIsland): void {
    const { prop, island, landing } = falling, structure = prop.structure!;
    const { up, ground } = prop.registry.breakables.world;
    const lostHeight = Math.min(dot(structure.transform.position, up) - KILL_DEPTH, ground.lostHeight);
    falling.landing = null;
    if (landing) {
        landIsland(prop, island, landing);
    } else if (dot(island.pivot, up) < lostHeight) {
        crumble(structure, island);
        structure.fallout.length = 0;
        syncStructure(prop);
    }
}

/** The island still has its velocities from before the substep. */
function noteContact(registry: PropRegistry, { body, other, point, normal, impulse }: CompoundContact): void {
    const falling = registry.structures.islands.get(body)!;
    const speed = dot(subtract(scratch, other.velocity, velocityAt(scratch, falling.island, point)), normal);
    if (speed >= MIN_CLOSING_SPEED) noteLanding(falling, speed, point, impulse, other);
}

function noteLanding(falling: FallingIsland, speed: number, point: Vector, impulse: number, other: Collider): void {
    const { prop, island } = falling, target = findProp(prop.registry, other.entity as Entity | null);
    const landing: IslandLanding = falling.landing ??= {
        velocity: copy(vector(), island.velocity), spin: copy(vector(), island.spin), impulse: 0, blows: new Map()
    };
    // Its own structure is as the ground to it, so that what stands there does not depend on how it falls.
    const key = target === prop ? null : target;
    landing.impulse += impulse;
    if (speed > (landing.blows.get(key)?.speed ?? 0)) landing.blows.set(key, { speed, point: copy(vector(), point) });
}

function readMotion(island: RigidPart): void {
    const { position, rotation, pivot, velocity, spin, center } = island;
    island.body!.read({ position: pivot, rotation, velocity, spin });
    subtract(position, pivot, rotate(position, rotation, center));
}

/**
 * A thin island would be through a mesh within one substep, and Bullet has no CCD for compounds. So one whose largest
 * cluster is about to reach the ground is slowed to end the substep just short of that, and its landing is noted here.
 */
function brakeBeforeGround(falling: FallingIsland): void {
    const { prop, island } = falling, structure = prop.structure!, { world } = prop.registry.breakables;
    const { shape, center } = [...island.clusters].reduce((a, b) => (b.volume > a.volume ? b : a));
    const start = toWorld(scratch, island, multiply(scratch, center, structure.transform.scale));
    const speed = length(velocityAt(path, island, start)), travel = speed * world.step.substepTime;
    const clearance = innerRadius(shape!, structure.transform.scale) / 2;
    if (travel < clearance) return;
    scale(path, path, (travel + clearance) / speed);
    if (!world.colliders!.raycast(start, path, BODYGROUP_DYNAMIC, BODYMASK_ALL, hit)) return;

    const closing = -dot(path, hit.normal) * speed / length(path);
    const impulse = closing * massOfClusters(structure, island.clusters);
    noteLanding(falling, closing, addScaled(start, start, path, hit.fraction), impulse, hit.collider!);
    hit.collider = null;
    const share = Math.max(hit.fraction * (travel + clearance) - clearance, 0) / travel;
    addScaled(island.velocity, island.velocity, hit.normal, closing * (1 - share));
    island.body!.setVelocities(island.velocity, island.spin);
}
