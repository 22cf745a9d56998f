import type { GraphNode } from 'playcanvas';

/** The engine calls this on a node whose world transform is about to change, unless it is out of date already. */
interface NodeInternals {
    _dirtifyWorldInternal(): void;
}

const listenersOf = new WeakMap<GraphNode, (() => void)[]>();

/**
 * Calls `listener` when a node or an ancestor is first moved after the node's world transform has been read. Returns a
 * function to stop.
 */
export function watchMoves(node: GraphNode, listener: () => void): () => void {
    const listeners = listenersOf.get(node) ?? hook(node);
    listeners.push(listener);
    return () => {
        listeners.splice(listeners.indexOf(listener), 1);
        if (listeners.length > 0) return;
        listenersOf.delete(node);
        delete (node as unknown as Partial<NodeInternals>)._dirtifyWorldInternal;
    };
}

function hook(node: GraphNode): (() => void)[] {
    const listeners: (() => void)[] = [], internals = node as unknown as NodeInternals;
    const dirtify = internals._dirtifyWorldInternal;
    // This runs for each moving body in each frame, where `afterCall` would allocate.
    internals._dirtifyWorldInternal = (): void => {
        dirtify.call(node);
        for (let i = 0; i < listeners.length; i++) listeners[i]();
    };
    listenersOf.set(node, listeners);
    return listeners;
}
