import type { AppBase } from 'playcanvas';
import { InstancedPhysicsSubsystem } from '../subsystem';
import type { OverlayConfig } from './config';
import { Panel } from './panel';

/** An overlay from when its script is enabled until it is disabled. */
export class RunningOverlay {
    private panel: Panel | null = null;
    /** Whether this overlay has switched on the subsystem's `colorByState`, which the game's code can also do. */
    private isColoring = false;

    constructor(private readonly app: AppBase) {}

    update(config: OverlayConfig): void {
        this.setColoring(config.colorByState);
        // Node and workers have no page.
        if (globalThis.document?.body) this.panel ??= new Panel(this.app);
        this.panel?.update(config);
    }

    stop(): void {
        this.setColoring(false);
        this.panel?.destroy();
    }

    private setColoring(on: boolean): void {
        if (on === this.isColoring) return;
        this.isColoring = on;
        InstancedPhysicsSubsystem.get(this.app).colorByState = on;
    }
}
