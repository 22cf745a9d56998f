import type { Request } from '../ammo/protocol';
import type { Shape } from '../../geometry/shape';

type Item = Shape | readonly Shape[];

/** The shapes that a worker has been sent. Each goes over once, however many pools and colliders use it. */
export class Catalogue {
    private readonly entries = new Map<Item, { readonly id: number; users: number }>();
    private changes: Request['catalogue'] = [];
    private nextId = 1;

    acquire(item: Item): number {
        const entry = this.entries.get(item) ?? { id: this.nextId++, users: 0 };
        if (entry.users++ === 0) {
            this.entries.set(item, entry);
            this.changes.push([entry.id, item]);
        }
        return entry.id;
    }

    release(item: Item): void {
        const entry = this.entries.get(item)!;
        if (--entry.users > 0) return;
        this.entries.delete(item);
        this.changes.push([entry.id, null]);
    }

    takeChanges(): Request['catalogue'] {
        const { changes } = this;
        this.changes = [];
        return changes;
    }
}
