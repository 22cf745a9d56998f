import type { Entity, GraphNode } from 'playcanvas';

/** An entity's own switch. `enabled` is also false while its parent's scripts are being told that they are enabled. */
export function isSwitchedOn(entity: Entity): boolean {
    return (entity as unknown as { _enabled: boolean })._enabled;
}

/** Whether the engine is enabling an ancestor, or an earlier sibling, and has yet to reach this entity. */
export function isBeingEnabled(entity: Entity): boolean {
    let node: Entity | null = entity;
    while (node && isSwitchedOn(node)) node = node.parent as Entity | null;
    return !node && !entity.enabled;
}

export function enabledChildren(entity: Entity): Entity[] {
    return (entity.children as Entity[]).filter(isSwitchedOn);
}

/** Whether it, or an ancestor, is being destroyed. */
export function isGoing(entity: Entity): boolean {
    for (let node: Entity | null = entity; node; node = node.parent as Entity | null) {
        if ((node as unknown as { _destroying?: boolean })._destroying) return true;
    }
    return false;
}

/** Whether two nodes are one, or one is a part of the other. */
export function isKin(a: GraphNode, b: GraphNode): boolean {
    return a === b || a.isDescendantOf(b) || b.isDescendantOf(a);
}
