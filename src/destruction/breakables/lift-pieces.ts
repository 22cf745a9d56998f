// Contacts push a body out on the side where its centre is. A piece whose centre starts under the floor, because its
// breakable was set into that, or was a sheet that the fracture has thickened, would be pushed out beneath it.
import type { Slot } from '../../core/handles';
import { loadQuaternion, quaternion } from '../../core/quaternion';
import type { Vector } from '../../core/vector';
import { addScaled, copy, dot, length, load, scale, subtract, vector } from '../../core/vector';
import type { Solid } from '../../geometry/solid';
import { teleportInstance } from '../../instances/actions/teleport';
import { surfaceHit } from '../../instances/data/colliders';
import type { Settings } from '../../instances/data/settings';
import type { World } from '../../instances/data/world';
import type { Breakable } from './breakable';

/** A share of half the diagonal: more than a sheet is thickened by. */
const SLACK_SHARE = 0.02;
/** Metres within which a floor is looked for, under a breakable that mostly hangs below a surface. */
const FAR_BELOW = 1000;

const center = vector();
const start = vector();
const path = vector();
const floorPoint = vector();
const floorNormal = vector();
const rotation = quaternion();
const hit = surfaceHit();

/** Puts the new pieces that are in the floor on top of it. Call it once the breakable's own collider has gone. */
export function liftPieces(world: World, { box, debris }: Breakable): void {
    if (!debris || !world.colliders) return;
    const { table } = world, { members, settings } = debris.pool, slack = length(box.half) * SLACK_SHARE;
    // Most breakables stand clear of the floor, which a ray or two can tell.
    if (findFloor(world, settings, box, slack)) {
        for (const slot of members) {
            const height = dot(subtract(path, load(center, table.position, slot * 3), floorPoint), floorNormal);
            if (height < slack) lift(world, settings, slot, Math.max(-height, 0) * 2 + slack * 2);
        }
    }
    hit.collider = null;
}

/** Sets `floorPoint` and `floorNormal`, if a floor passes through a box. */
function findFloor(world: World, settings: Settings, box: Solid, slack: number): boolean {
    const { up } = world, reach = box.extent(up) + slack;
    // The lower half comes first, since a surface in the upper one may be a table that the breakable stands under.
    const isInLowerHalf = castDown(world, settings, addScaled(start, box.position, up, slack), reach + slack);
    if (!isInLowerHalf && !castDown(world, settings, addScaled(start, box.position, up, reach), reach)) return false;
    addScaled(floorPoint, start, path, hit.fraction);
    copy(floorNormal, hit.normal);
    // With a floor far beneath, it is a ceiling that the breakable hangs from.
    return isInLowerHalf || !castDown(world, settings, addScaled(start, box.position, up, -reach), FAR_BELOW);
}

/** Lifts the piece at `center`, if there is a surface within `range` above it. */
function lift(world: World, settings: Settings, slot: Slot, range: number): void {
    const { table, up } = world;
    if (!castDown(world, settings, addScaled(start, center, up, range), range)) return;
    addScaled(start, table.getPivot(slot, start), up, range * (1 - hit.fraction) + table.innerRadiusOf(slot));
    teleportInstance(world, slot, start, loadQuaternion(rotation, table.rotation, slot * 4));
}

function castDown({ colliders, up }: World, settings: Settings, from: Vector, range: number): boolean {
    return colliders!.raycast(from, scale(path, up, -range), settings.collisionGroup, settings.collisionMask, hit);
}
