import type { Slot } from '../../../core/handles';
import { NO_SLOT } from '../../../core/handles';
import { composeRotations, quaternion, rotate } from '../../../core/quaternion';
import { addScaled, subtract, vector } from '../../../core/vector';
import { gapBetween } from '../../../geometry/collide';
import { along } from '../../../geometry/shape';
import { Solid } from '../../../geometry/solid';
import type { InstanceTable } from '../../../instances/data/table';
import type { AmmoCollider } from '../collider';

/** A body's box is cut into thirds along each axis. */
const CELLS = 27;
/** Metres by which an instance that has a proxy counts as nearer, so that a level bed keeps the same bearers. */
const LOYALTY = 0.002;

const solid = new Solid();
const part = new Solid();
const origin = vector();
const rotation = quaternion();
const local = vector();

/**
 * Picks the bearers of one of the game's bodies: the few resting instances that keep it from sinking, however many it
 * touches. Those are the nearest one in each cell of the body's box, and each that is too large to share a cell.
 */
export class Bearers {
    private readonly slots = new Int32Array(CELLS).fill(NO_SLOT);
    private readonly gaps = new Float32Array(CELLS);

    /** @param bear - Is given each bearer. */
    constructor(private readonly table: InstanceTable, private readonly bear: (slot: Slot) => void) {}

    /** @param reach - Metres that the body may go before it is considered again. */
    consider(collider: AmmoCollider, slot: Slot, reach: number, hasProxy: boolean): void {
        const { table, slots, gaps } = this, body = collider.solid;
        const gap = gapTo(collider, table.loadSolid(slot, solid), reach) - (hasProxy ? LOYALTY : 0);
        if (gap > reach) return;
        const { half, rounding } = body, size = Math.max(half.x, half.y, half.z) + rounding;
        // Nothing tells where in its box a mesh touches.
        if (!collider.parts || table.radius[slot] > size / 2) {
            this.bear(slot);
            return;
        }
        const cell = cellOf(body);
        if (slots[cell] !== NO_SLOT && gaps[cell] <= gap) return;
        slots[cell] = slot;
        gaps[cell] = gap;
    }

    /** Call when all that is near a body has been considered. */
    finish(): void {
        for (let cell = 0; cell < CELLS; cell++) {
            if (this.slots[cell] !== NO_SLOT) this.bear(this.slots[cell]);
        }
        this.slots.fill(NO_SLOT);
    }
}

/** A compound is measured by its parts, and a mesh by its box. */
function gapTo(collider: AmmoCollider, instance: Solid, reach: number): number {
    const { parts } = collider;
    let least = gapBetween(collider.solid, instance, local, reach);
    if (collider.isExact || !parts || least > reach) return least;
    collider.readBodyPose(origin, rotation);
    least = Infinity;
    for (let i = 0; i < parts.length; i++) {
        const { position } = part.copy(parts[i]);
        addScaled(position, origin, rotate(position, rotation, position), 1);
        composeRotations(part.rotation, rotation, parts[i].rotation);
        least = Math.min(least, gapBetween(part, instance, local, reach));
    }
    return least;
}

/** The cell of the body's box that is nearest to `solid`. */
function cellOf({ position, rotation, half, rounding }: Solid): number {
    rotate(local, rotation, subtract(local, solid.position, position), -1);
    let cell = 0;
    for (let axis = 0; axis < 3; axis++) {
        const offset = along(local, axis), third = (along(half, axis) + rounding) / 3;
        cell = cell * 3 + (offset < -third ? 0 : offset > third ? 2 : 1);
    }
    return cell;
}
