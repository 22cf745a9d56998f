import { withRoom } from './arrays';
import { Octrees } from './octree';
import type { Vector } from './vector';
import { save } from './vector';

/** Objects in an octree, each as a sphere. */
export class SphereIndex<T> {
    private readonly spheres = { position: new Float32Array(0), radius: new Float32Array(0) };
    /** The items that a search of this tree finds are indices into `members`. */
    readonly tree = new Octrees(this.spheres, 1);
    readonly members: (T | null)[] = [];
    private readonly items = new Map<T, number>();
    private readonly freeItems: number[] = [];

    has(member: T): boolean {
        return this.items.has(member);
    }

    /** Adds a member, or updates the sphere of one that is in the index. */
    put(member: T, center: Vector, radius: number): void {
        const { spheres } = this;
        const item = this.items.get(member) ?? this.add(member);
        save(spheres.position, item * 3, center);
        spheres.radius[item] = radius;
        this.tree.put(item, 0);
    }

    /** Returns whether the member was in the index. */
    remove(member: T): boolean {
        const item = this.items.get(member);
        if (item === undefined) return false;
        this.items.delete(member);
        this.tree.remove(item);
        this.members[item] = null;
        this.freeItems.push(item);
        return true;
    }

    /** The members whose spheres come within `range` of a point. */
    near(point: Vector, range: number): T[] {
        const found: T[] = [];
        this.tree.searchNear(1, point, range, (item) => {
            found.push(this.members[item]!);
            return range;
        });
        return found;
    }

    /** The members whose spheres are met by a sphere that moves from `start` by `path`. */
    along(start: Vector, path: Vector, radius: number): T[] {
        const found: T[] = [];
        this.tree.searchPath(1, start, path, radius, (item) => {
            found.push(this.members[item]!);
            return 1;
        });
        return found;
    }

    private add(member: T): number {
        const { spheres } = this;
        const item = this.freeItems.pop() ?? this.members.length;
        spheres.position = withRoom(spheres.position, item + 1, 3);
        spheres.radius = withRoom(spheres.radius, item + 1);
        this.members[item] = member;
        this.items.set(member, item);
        return item;
    }
}
