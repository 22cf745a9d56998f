import type { AppBase } from 'playcanvas';
import { InstancedPhysicsSubsystem } from '../subsystem';
import type { OverlayConfig } from './config';
import { Panel } from './panel';

const DEBUG_VIEWS = ['colorByState', 'showStructures'] as const;

/** An overlay from when its script is enabled until it is disabled. */
export class RunningOverlay {
    private panel: Panel | null = null;
    /** The subsystem's debug views that this overlay has switched on, which the game's code can also do. */
    private readonly views = { colorByState: false, showStructures: false };

    constructor(private readonly app: AppBase) {}

    update(config: OverlayConfig): void {
        this.setViews(config);
        // Node and workers have no page.
        if (globalThis.document?.body) this.panel ??= new Panel(this.app);
        this.panel?.update(config);
    }

    stop(): void {
        this.setViews({ colorByState: false, showStructures: false });
        this.panel?.destroy();
    }

    private setViews(wanted: RunningOverlay['views']): void {
        for (const view of DEBUG_VIEWS) {
            if (wanted[view] !== this.views[view]) InstancedPhysicsSubsystem.get(this.app)[view] = wanted[view];
            this.views[view] = wanted[view];
        }
    }
}
