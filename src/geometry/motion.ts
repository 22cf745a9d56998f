import { quaternion, rotate, spin } from '../core/quaternion';
import type { Vector } from '../core/vector';
import { addScaled, clamp, copy, dot, length, scale, vector } from '../core/vector';
import { gapBetween } from './collide';
import { Solid } from './solid';

/** Radians in one advance. In a larger turn, a solid could go round an obstacle and be clear of the plane again. */
const MAX_TURN = 0.5;
const MAX_ADVANCES = 16;
const MAX_ROOT_STEPS = 10;

/** The plane that parts the solid from the obstacle: its normal, and that in the solid's own space. */
const axis = vector();
const ownAxis = vector();
const turnedAxis = vector();
const backward = vector();

/** A convex solid that moves and turns at steady rates, from a fraction of 0 to one of 1. */
export class Motion {
    readonly solid = new Solid();
    readonly start = vector();
    readonly startRotation = quaternion();
    readonly path = vector();
    /** An axis, times an angle. */
    readonly turn = vector();
    /** Metres. An impact is found when the gap is down to between this and twice this. */
    tolerance = 0;

    moveTo(fraction: number): Solid {
        const { position, rotation } = this.solid.setPose(this.start, this.startRotation);
        addScaled(position, position, this.path, fraction);
        spin(rotation, this.turn, fraction);
        return this.solid;
    }

    /** The greatest coordinate along a unit vector that the solid has, at the start or at the end. */
    reachAlong(direction: Vector): number {
        const atEnd = dot(this.path, direction) + this.moveTo(1).extent(direction);
        return dot(this.start, direction) + Math.max(this.moveTo(0).extent(direction), atEnd);
    }

    /**
     * Returns the fraction at which the solid is about to touch a convex obstacle, and writes the obstacle's `normal`.
     * Infinity if that is not before `limit`, or if they overlap at the start.
     */
    findImpact(obstacle: Solid, limit: number, normal: Vector): number {
        const { solid, tolerance } = this, angle = length(this.turn);
        const travel = length(this.path) + angle * length(solid.half);
        let fraction = 0;
        for (let i = 0; i < MAX_ADVANCES; i++) {
            const gap = gapBetween(this.moveTo(fraction), obstacle, axis, travel);
            if (gap > travel || (gap <= 0 && i === 0)) return Infinity;
            rotate(ownAxis, solid.rotation, axis, -1);
            const goal = Math.min(fraction + MAX_TURN / angle, limit), goalGap = this.gapAcrossPlane(obstacle, goal);
            const isClear = goalGap > Math.min(gap, tolerance) / 2;
            if (isClear && goal === limit) return Infinity;
            if (!isClear && gap < tolerance * 2) break;
            fraction = isClear ? goal : this.advanceToPlane(obstacle, fraction, gap, goal, goalGap);
        }
        copy(normal, axis);
        return fraction;
    }

    /** By false position, between a fraction at which the plane still parts the two, and one at which it does not. */
    private advanceToPlane(obstacle: Solid, clear: number, clearGap: number, past: number, pastGap: number): number {
        const { tolerance } = this;
        for (let i = 0; i < MAX_ROOT_STEPS && clearGap >= tolerance * 2; i++) {
            const share = (clearGap - tolerance * 1.5) / (clearGap - pastGap);
            // Every other step keeps off the ends, where false position can stall.
            const fraction = clear + (past - clear) * (i & 1 ? clamp(share, 0.25, 0.75) : share);
            const gap = this.gapAcrossPlane(obstacle, fraction);
            if (gap < tolerance) {
                past = fraction;
                pastGap = gap;
            } else {
                clear = fraction;
                clearGap = gap;
            }
        }
        return clear;
    }

    /** The plane stays still, or turns with the solid as for a pane that rocks on a rail: whichever is better. */
    private gapAcrossPlane(obstacle: Solid, fraction: number): number {
        const solid = this.moveTo(fraction);
        rotate(turnedAxis, solid.rotation, ownAxis);
        return Math.max(gapAlong(solid, obstacle, axis), gapAlong(solid, obstacle, turnedAxis));
    }
}

/** @param direction - From `b` to `a`. */
function gapAlong(a: Solid, b: Solid, direction: Vector): number {
    const apart = dot(a.position, direction) - dot(b.position, direction);
    return apart - a.extent(scale(backward, direction, -1)) - b.extent(direction);
}
