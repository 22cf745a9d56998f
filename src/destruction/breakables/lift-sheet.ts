// The fracture thickens a sheet behind its face. If the sheet lay on a floor, its pieces would start beneath that.
import { loadQuaternion, quaternion } from '../../core/quaternion';
import { addScaled, length, load, scale, vector } from '../../core/vector';
import { teleportInstance } from '../../instances/actions/teleport';
import { surfaceHit } from '../../instances/data/colliders';
import type { World } from '../../instances/data/world';
import type { Breakable } from './breakable';

/** A share of half the diagonal: more than a sheet is thickened by. */
const SHEET_SHARE = 0.02;

const start = vector();
const path = vector();
const rotation = quaternion();
const hit = surfaceHit();

/** Puts the new pieces of a level sheet on top of the collider that they are in, once its own has gone. */
export function liftSheet(world: World, { box, debris }: Breakable): void {
    const { table, up, colliders } = world, depth = length(box.half) * SHEET_SHARE;
    if (!debris || !colliders || box.extent(up) > depth / 4) return;
    const { members, settings: { collisionGroup, collisionMask } } = debris.pool;
    scale(path, up, -depth);
    for (const slot of members) {
        addScaled(start, load(start, table.position, slot * 3), up, depth);
        if (!colliders.raycast(start, path, collisionGroup, collisionMask, hit)) continue;
        addScaled(start, table.getPivot(slot, start), up, depth * (1 - hit.fraction) + table.innerRadiusOf(slot));
        teleportInstance(world, slot, start, loadQuaternion(rotation, table.rotation, slot * 4));
    }
    hit.collider = null;
}
