import type { Script } from 'playcanvas';
import { LiveConfig } from '../../engine/scripts/live-config';
import { WhileEnabledControl } from '../../engine/scripts/script-control';
import type { OverlayConfig } from './config';
import { OVERLAY_SCHEMA } from './config';
import { RunningOverlay } from './running-overlay';

/** Shows the overlay while its script is enabled. */
export class OverlayControl extends WhileEnabledControl<RunningOverlay> {
    private readonly config = new LiveConfig<OverlayConfig>(this.reader);

    constructor(script: Script) {
        super(script, OVERLAY_SCHEMA);
    }

    update(): void {
        this.start()?.update(this.config.current);
    }

    protected create(): RunningOverlay {
        return new RunningOverlay(this.script.app);
    }
}
