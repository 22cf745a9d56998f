import type { AppBase } from 'playcanvas';
import { Entity } from 'playcanvas';

/**
 * The plugin's own entity under the app's root: the parent of whatever has no entity of the game's. The engine fires no
 * event for a change of scene, but the change destroys this entity, which is how the plugin notices.
 */
export class PluginRoot {
    private current: Entity | null = null;
    private readonly listeners: (() => void)[] = [];

    constructor(private readonly app: AppBase) {}

    /** Made on first use in each scene. */
    get entity(): Entity {
        this.current ??= this.create();
        return this.current;
    }

    onDestroyed(listener: () => void): void {
        this.listeners.push(listener);
    }

    destroy(): void {
        this.current?.destroy();
    }

    private create(): Entity {
        const entity = new Entity('InstancedPhysics', this.app);
        this.app.root.addChild(entity);
        entity.once('destroy', () => {
            this.current = null;
            for (const listener of this.listeners) listener();
        });
        return entity;
    }
}
