import { SphereIndex } from '../../core/sphere-index';
import type { Vector } from '../../core/vector';
import { length } from '../../core/vector';
import type { Solid } from '../../geometry/solid';

export interface Locatable {
    /** A box around it, as of the last call of `follow`. */
    readonly box: Solid;
    /** Brings `box` up to date, and returns whether it has changed. */
    follow(): boolean;
}

/** Finds standing props by place. Nothing tells it when one moves, so a search starts with `catchUp`. */
export class PropIndex<T extends Locatable> {
    private readonly index = new SphereIndex<T>();

    /** Adds a prop, or refiles one. */
    put(prop: T): void {
        this.index.put(prop, prop.box.position, length(prop.box.half) * 1.001);
    }

    remove(prop: T): void {
        this.index.remove(prop);
    }

    /** Compares one matrix for each prop. */
    catchUp(): void {
        const { members } = this.index;
        for (let i = 0; i < members.length; i++) {
            const prop = members[i];
            if (prop?.follow()) this.put(prop);
        }
    }

    /** The props whose spheres come within `range` of a point. */
    near(point: Vector, range: number): T[] {
        const { tree, members } = this.index, found: T[] = [];
        tree.searchNear(1, point, range, (item) => {
            found.push(members[item]!);
            return range;
        });
        return found;
    }
}
