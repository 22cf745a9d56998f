import type { Vector } from './vector';
import { dot, length, subtract, vector } from './vector';

/** A camera's position and cone of view, by which budgets favour what is large on screen. */
export class Viewpoint {
    readonly position = vector();
    readonly forward = vector();
    /** The cosine of the angle from `forward` to the corners of the view. */
    cosHalfAngle = 0;
}

const offset = vector();

/**
 * Roughly a sphere's size on screen, from 0 to 1, in the view that shows it best.
 * @param outOfView - Multiplies the size in a view that the sphere is outside of.
 */
export function apparentSize(views: readonly Viewpoint[], center: Vector, radius: number, outOfView: number): number {
    let best = 0;
    for (let i = 0; i < views.length; i++) {
        const view = views[i];
        subtract(offset, center, view.position);
        const distance = length(offset);
        const isSeen = dot(offset, view.forward) + radius >= distance * view.cosHalfAngle;
        best = Math.max(best, (isSeen ? 1 : outOfView) * radius / (distance + radius));
    }
    return best;
}
