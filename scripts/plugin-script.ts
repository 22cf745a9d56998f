import type { AppBase, Entity } from 'playcanvas';
import { Script } from 'playcanvas';
import { InstancedPhysicsSubsystem } from '../src/app/subsystem';
import { keepLifecycle } from '../src/engine/scripts/subclasses';

/** What every script of the plugin has. */
export abstract class PluginScript extends Script {
    constructor(args: { app: AppBase; entity: Entity; enabled?: boolean }) {
        super(args);
        keepLifecycle(this, PluginScript.prototype);
    }

    /** The app's subsystem, for code that cannot import `InstancedPhysicsSubsystem`, such as a classic script. */
    get sim(): InstancedPhysicsSubsystem {
        return InstancedPhysicsSubsystem.get(this.app);
    }
}
