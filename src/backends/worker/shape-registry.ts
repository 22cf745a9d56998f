import { RefCache } from '../../core/ref-cache';
import type { Shape } from '../../geometry/shape';
import type { ShapeUpdate } from './protocol';

/** One shape, or the pieces of a fracture. */
type Shapes = Shape | readonly Shape[];

/** The shapes that a worker has been sent, by number. Each goes over once, however many pools and colliders use it. */
export class ShapeRegistry {
    private readonly updates: ShapeUpdate[] = [];
    private readonly ids = new RefCache<Shapes, number>(id => this.updates.push([id, null]));
    private nextId = 1;

    acquire(shapes: Shapes): number {
        return this.ids.acquire(shapes, () => {
            this.updates.push([this.nextId, shapes]);
            return this.nextId++;
        });
    }

    release(shapes: Shapes): void {
        this.ids.release(shapes);
    }

    takeUpdates(): ShapeUpdate[] {
        return this.updates.splice(0);
    }
}
