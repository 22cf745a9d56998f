import type { AppBase, CollisionComponent, Entity, EventHandle, GraphNode } from 'playcanvas';

/**
 * The collision components of some entities, and of those with a tag. A listed entity, and a tagged compound, brings
 * those of its descendants too. Events keep the set up to date, so that a frame never searches the scene.
 */
export class ColliderWatch {
    private readonly chosen = new Set<CollisionComponent>();
    /** Entities to look at again, once they have been put together and parented. */
    private readonly changed = new Set<GraphNode>();
    private readonly listed: ReadonlySet<GraphNode | null>;
    private readonly listeners: EventHandle[] = [];
    private readonly tagListeners = new Map<Entity, EventHandle>();
    private list: CollisionComponent[] | null = null;

    constructor(app: AppBase, entities: readonly (Entity | null)[], private readonly tag: string) {
        const system = app.systems.collision;
        this.listed = new Set(entities);
        if (!system || (entities.length === 0 && !tag)) return;
        for (const { entity } of Object.values(system.store as Record<string, { entity: Entity }>)) this.watch(entity);
        this.listeners.push(system.on('add', this.watch, this), system.on('beforeremove', this.forget, this));
    }

    /** The same array for as long as the set is the same. Some may be disabled. */
    get colliders(): readonly CollisionComponent[] {
        if (this.changed.size > 0) {
            for (const node of this.changed) node.forEach(each => this.judge(each as Entity));
            this.changed.clear();
        }
        return (this.list ??= [...this.chosen]);
    }

    destroy(): void {
        for (const listener of [...this.listeners, ...this.tagListeners.values()]) listener.off();
    }

    private watch(entity: Entity): void {
        this.changed.add(entity);
        if (this.tag) this.tagListeners.set(entity, entity.tags.on('change', () => this.changed.add(entity)));
    }

    private forget(entity: Entity, collider: CollisionComponent): void {
        this.tagListeners.get(entity)?.off();
        this.tagListeners.delete(entity);
        this.changed.delete(entity);
        if (this.chosen.delete(collider)) this.list = null;
    }

    private judge(entity: Entity): void {
        const { collision } = entity;
        if (!collision || this.isWanted(entity) === this.chosen.has(collision)) return;
        if (!this.chosen.delete(collision)) this.chosen.add(collision);
        this.list = null;
    }

    private isWanted(entity: Entity): boolean {
        for (let node: Entity | null = entity; node; node = node.parent as Entity | null) {
            const passesTagOn = node === entity || node.collision?.type === 'compound';
            if (this.listed.has(node) || (passesTagOn && node.tags.has(this.tag))) return true;
        }
        return false;
    }
}
