import type { Entity, GraphNode, Script } from 'playcanvas';
import { afterCall } from '../core/method-hooks';

/**
 * An entity's or a script's own flag, whatever is above it. `entity.enabled` is false under a disabled ancestor, and
 * also while the scripts of its parent are being told that they are enabled.
 */
export function isSelfEnabled(subject: Entity | Script): boolean {
    return (subject as unknown as { _enabled: boolean })._enabled;
}

/** Whether the engine is enabling an ancestor, or an earlier sibling, and has yet to reach this entity. */
export function isBeingEnabled(entity: Entity): boolean {
    let node: Entity | null = entity;
    while (node && isSelfEnabled(node)) node = node.parent as Entity | null;
    return !node && !entity.enabled;
}

/** The nodes of a model component hang under its entity too, but are no children of the game's. */
export function enabledChildren(entity: Entity): Entity[] {
    return (entity.children as Entity[]).filter(child => isSelfEnabled(child) && child !== entity.model?.model?.graph);
}

/** Whether an entity, or an ancestor of it, is being destroyed. */
export function isBeingDestroyed(entity: Entity): boolean {
    for (let node: Entity | null = entity; node; node = node.parent as Entity | null) {
        if ((node as unknown as { _destroying?: boolean })._destroying) return true;
    }
    return false;
}

/** Whether two nodes are the same, or one is a descendant of the other. */
export function isSameOrNested(a: GraphNode, b: GraphNode): boolean {
    return a === b || a.isDescendantOf(b) || b.isDescendantOf(a);
}

/** Calls `listener` when an entity is enabled or disabled, alone or with an ancestor. Returns a function to stop. */
export function watchEnabled(entity: Entity, listener: () => void): () => void {
    return afterCall(entity as unknown as { _onHierarchyStateChanged(): void }, '_onHierarchyStateChanged', listener);
}
