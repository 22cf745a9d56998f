import type { AppBase } from 'playcanvas';
import { Entity } from 'playcanvas';

/**
 * The one entity under the root from which hangs whatever has no entity of its own. A change of
 * scene fires no event, but it destroys this.
 */
export class SceneHost {
    private current: Entity | null = null;
    private readonly listeners: (() => void)[] = [];

    constructor(private readonly app: AppBase) {}

    /** Made on first use in each scene. */
    get entity(): Entity {
        return (this.current ??= this.make());
    }

    onGone(listener: () => void): void {
        this.listeners.push(listener);
    }

    destroy(): void {
        this.current?.destroy();
    }

    private make(): Entity {
        const host = new Entity('InstancedPhysics', this.app);
        this.app.root.addChild(host);
        host.once('destroy', () => {
            this.current = null;
            for (const listener of this.listeners) listener();
        });
        return host;
    }
}
