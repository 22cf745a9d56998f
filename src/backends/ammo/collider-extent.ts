import { Bounds } from '../../core/bounds';
import type { Collider } from '../../instances/data/colliders';
import { BodyMode } from '../../instances/data/states';

/** Fitting the box again visits every collider, so it waits this many steps after one has moved or gone. */
const STEPS_TO_REFIT = 60;

/** A box around the game's static and kinematic colliders. It grows at once, and shrinks a little late. */
export class ColliderExtent {
    readonly bounds = new Bounds();
    private readonly boxes = new Map<Collider, Bounds>();
    private stepsLeft = Infinity;

    /** Call when a collider comes, moves or changes its shape. */
    put(collider: Collider): void {
        if (collider.mode === BodyMode.Dynamic) return;
        if (this.boxes.has(collider)) this.planRefit();
        else this.boxes.set(collider, new Bounds());
        this.bounds.addBounds(collider.solid.addTo(this.boxes.get(collider)!.clear()));
    }

    remove(collider: Collider): void {
        if (this.boxes.delete(collider)) this.planRefit();
    }

    beforeStep(): void {
        if (--this.stepsLeft > 0) return;
        this.stepsLeft = Infinity;
        this.bounds.clear();
        for (const box of this.boxes.values()) this.bounds.addBounds(box);
    }

    private planRefit(): void {
        this.stepsLeft = Math.min(this.stepsLeft, STEPS_TO_REFIT);
    }
}
