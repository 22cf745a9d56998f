import { withRoom } from '../core/arrays';
import { Octrees } from '../core/octree';
import type { Vector } from '../core/vector';
import { length, save } from '../core/vector';
import type { Solid } from '../geometry/solid';

export interface Locatable {
    /** A box around it, as of the last call of `follow`. */
    readonly box: Solid;
    /** Brings `box` up to date, and returns whether it has changed. */
    follow(): boolean;
}

/** Finds standing props by place. Nothing tells it when one moves, so a search starts with `catchUp`. */
export class PropIndex<T extends Locatable> {
    private readonly spheres = { position: new Float32Array(0), radius: new Float32Array(0) };
    private readonly tree = new Octrees(this.spheres, 1);
    private readonly props: (T | null)[] = [];
    private readonly items = new Map<T, number>();
    private readonly freeItems: number[] = [];

    /** Adds a prop, or refiles one. */
    put(prop: T): void {
        const { spheres } = this, item = this.items.get(prop) ?? this.freeItems.pop() ?? this.props.length;
        this.items.set(prop, item);
        this.props[item] = prop;
        spheres.position = withRoom(spheres.position, item + 1, 3);
        spheres.radius = withRoom(spheres.radius, item + 1);
        save(spheres.position, item * 3, prop.box.position);
        spheres.radius[item] = length(prop.box.half) * 1.001;
        this.tree.put(item, 0);
    }

    remove(prop: T): void {
        const item = this.items.get(prop);
        if (item === undefined) return;
        this.items.delete(prop);
        this.tree.remove(item);
        this.props[item] = null;
        this.freeItems.push(item);
    }

    /** Compares one matrix for each prop. */
    catchUp(): void {
        for (let i = 0; i < this.props.length; i++) {
            const prop = this.props[i];
            if (prop?.follow()) this.put(prop);
        }
    }

    /** The props whose spheres come within `range` of a point. */
    near(point: Vector, range: number): T[] {
        const found: T[] = [];
        this.tree.searchNear(1, point, range, (item) => {
            found.push(this.props[item]!);
            return range;
        });
        return found;
    }
}
