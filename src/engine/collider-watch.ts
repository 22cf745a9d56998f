import type { AppBase, CollisionComponent, Entity, EventHandle, GraphNode } from 'playcanvas';

/** An entity fires these when it, or an ancestor, gains or loses a parent. */
const REPARENT_EVENTS = ['insert', 'inserthierarchy', 'remove', 'removehierarchy'];

/**
 * Tracks the collision components of some listed entities in the scene, and of the entities that have a tag. Those of a
 * listed entity's descendants count too, as do those of a tagged compound's. Events keep the set up to date, so that a
 * frame never searches the scene.
 */
export class ColliderWatch {
    private readonly chosen = new Set<CollisionComponent>();
    /**
     * Entities to look at on the next read of `colliders`. By then the game has finished building and parenting them.
     */
    private readonly changed = new Set<GraphNode>();
    private readonly listed: ReadonlySet<GraphNode | null>;
    private readonly listeners: EventHandle[] = [];
    private readonly entityListeners = new Map<Entity, EventHandle[]>();
    private list: CollisionComponent[] | null = null;

    constructor(private readonly app: AppBase, entities: readonly (Entity | null)[], private readonly tag: string) {
        const system = app.systems.collision;
        this.listed = new Set(entities);
        if (!system || (entities.length === 0 && !tag)) return;
        for (const { entity } of Object.values(system.store as Record<string, { entity: Entity }>)) this.watch(entity);
        this.listeners.push(system.on('add', this.watch, this), system.on('beforeremove', this.forget, this));
    }

    /** The same array for as long as the set is the same. Some of the components may be disabled. */
    get colliders(): readonly CollisionComponent[] {
        if (this.changed.size > 0) {
            for (const node of this.changed) node.forEach(each => this.refresh(each as Entity));
            this.changed.clear();
        }
        this.list ??= [...this.chosen];
        return this.list;
    }

    destroy(): void {
        for (const listener of [...this.listeners, ...this.entityListeners.values()].flat()) listener.off();
    }

    private watch(entity: Entity): void {
        const change = (): unknown => this.changed.add(entity);
        const listeners = REPARENT_EVENTS.map(name => entity.on(name, change));
        if (this.tag) listeners.push(entity.tags.on('change', change));
        this.entityListeners.set(entity, listeners);
        change();
    }

    private forget(entity: Entity, collider: CollisionComponent): void {
        for (const listener of this.entityListeners.get(entity) ?? []) listener.off();
        this.entityListeners.delete(entity);
        this.changed.delete(entity);
        if (this.chosen.delete(collider)) this.list = null;
    }

    private refresh(entity: Entity): void {
        const { collision } = entity;
        if (!collision) return;
        const isWanted = this.isWanted(entity);
        if (isWanted === this.chosen.has(collision)) return;
        if (isWanted) this.chosen.add(collision);
        else this.chosen.delete(collision);
        this.list = null;
    }

    private isWanted(entity: Entity): boolean {
        // An entity that is taken out of the scene stays enabled.
        if (entity.root !== this.app.root) return false;
        for (let node: Entity | null = entity; node; node = node.parent as Entity | null) {
            const passesTagOn = node === entity || node.collision?.type === 'compound';
            if (this.listed.has(node) || (passesTagOn && node.tags.has(this.tag))) return true;
        }
        return false;
    }
}
