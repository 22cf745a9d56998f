import { spinBetween } from '../../../core/quaternion';
import { addScaled, distance, length, vector } from '../../../core/vector';
import { CoreSweep } from '../../../geometry/core-sweep';
import { Solid } from '../../../geometry/solid';
import { BodyMode } from '../../../instances/data/states';
import type { PolicyContext } from './context';
import type { Obstacle, Obstacles } from './obstacles';

const coreSweep = new CoreSweep();
const stopped = new Solid();
const pushed = new Solid();
const turn = vector();
const normal = vector();
/** A collider's pose at the start of a sweep, and at its end. */
const frameBefore = new Solid();
const frameAfter = new Solid();

/** Stops a body at what its centre has missed: a rail, a grating or the edge of a table. */
export class ShapeSweep {
    /** The share of its way that the body has been allowed. */
    fraction = 1;
    /** The index of the obstacle that was met. */
    private met = 0;

    /** @param obstacles - Has just searched the body's way. */
    constructor(private readonly context: PolicyContext, private readonly obstacles: Obstacles) {}

    /**
     * Takes a body back to where it met a collider on its way from the pose `from`. Returns that collider, if any.
     * @param body - With its shape, at the end of the substep.
     */
    stop(body: Solid, radius: number, innerRadius: number, from: Solid): Obstacle | null {
        coreSweep.open(body, radius, innerRadius);
        this.fraction = this.sweep(from, body, this.context.bodies.step.substepTime);
        if (this.fraction === 1) return null;
        // The core is left some room. That move is swept too, since another collider may be in the way.
        const { position, rotation } = body.setPose(stopped.position, stopped.rotation);
        addScaled(pushed.setPose(position, rotation).position, position, normal, coreSweep.roomAlong(normal));
        const last = this.sweep(body, pushed, 0) < 1 ? stopped : pushed;
        body.setPose(last.position, last.rotation);
        return this.obstacles.found[this.met];
    }

    /** Each collider is swept in its own space, and so carries a body that it stops for the rest of the `seconds`. */
    private sweep(from: Solid, to: Solid, seconds: number): number {
        const { bodies, colliders: { bodyRays } } = this.context, { obstacles } = this;
        let first = 1;
        for (let i = 0; i < obstacles.count; i++) {
            const collider = obstacles.found[i]!, lead = bodies.leadOf(collider.mode);
            bodyRays.readPose(frameAfter, collider, lead);
            bodyRays.readPose(frameBefore, collider, lead + seconds);
            if (givesWay(collider, coreSweep.radius)) {
                if (!this.mayOverrun(from, to)) continue;
                // Its spin must not whirl the body about.
                frameBefore.setPose(frameBefore.position, frameAfter.rotation);
            }
            const fraction = coreSweep.cast(from, to, obstacles.solidsOf(collider), frameBefore, frameAfter, first);
            if (fraction >= first) continue;
            first = fraction;
            coreSweep.readImpact(frameAfter, stopped, normal);
            this.met = i;
        }
        return first;
    }

    /**
     * Bullet pushes out a small collider that is less than half way through the body. One that is the faster of the
     * two, as a bullet is, would carry the body off, and is for its own CCD to stop.
     */
    private mayOverrun(from: Solid, to: Solid): boolean {
        const travel = distance(from.position, to.position);
        const swing = length(spinBetween(turn, from.rotation, to.rotation, 1)) * coreSweep.radius;
        return travel + swing > Math.max(coreSweep.innerRadius, distance(frameBefore.position, frameAfter.position));
    }
}

/** Of two free bodies that meet, it is the smaller that is thrown aside. */
export function givesWay(collider: Obstacle, radius: number): boolean {
    return collider.mode === BodyMode.Dynamic && collider.radius < radius;
}
