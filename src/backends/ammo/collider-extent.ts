import { Bounds } from '../../core/bounds';
import type { Collider } from '../../instances/data/colliders';
import { BodyMode } from '../../instances/data/states';

/** Fitting the box again visits every collider, so it waits this many steps after an outermost one has left. */
const STEPS_TO_REFIT = 60;

/** A box around the game's static colliders. It grows at once, and shrinks a little late. */
export class ColliderExtent {
    readonly bounds = new Bounds();
    private readonly boxes = new Map<Collider, Bounds>();
    private stepsLeft = Infinity;

    /** Call when a collider comes, moves or changes its shape. */
    put(collider: Collider): void {
        if (collider.mode !== BodyMode.Static) return;
        const box = this.boxes.get(collider) ?? new Bounds();
        this.vacate(box);
        this.boxes.set(collider, box);
        this.bounds.addBounds(collider.solid.addTo(box.clear()));
    }

    remove(collider: Collider): void {
        const box = this.boxes.get(collider);
        if (box) this.vacate(box);
        this.boxes.delete(collider);
    }

    beforeStep(): void {
        if (--this.stepsLeft > 0) return;
        this.stepsLeft = Infinity;
        this.bounds.clear();
        for (const box of this.boxes.values()) this.bounds.addBounds(box);
    }

    private vacate({ min, max }: Bounds): void {
        const { min: low, max: high } = this.bounds;
        const inset = Math.min(
            min.x - low.x, min.y - low.y, min.z - low.z, high.x - max.x, high.y - max.y, high.z - max.z
        );
        if (inset <= 0) this.stepsLeft = Math.min(this.stepsLeft, STEPS_TO_REFIT);
    }
}
