import { Script } from 'playcanvas';
import { byId, listen } from './page.mjs';

/** Lets the page's two switches work this entity's overlay script. */
export class OverlaySwitches extends Script {
    static scriptName = 'overlaySwitches';

    initialize() {
        for (const id of ['overlay', 'states']) listen(this, byId(id), 'change', () => this.apply());
        this.apply();
    }

    apply() {
        const stats = byId('overlay').checked, colorByState = byId('states').checked;
        const isNarrow = matchMedia('(width < 900px)').matches;
        // With colours alone, what is left of the panel is their legend.
        Object.assign(this.entity.script.instancedPhysicsOverlay, {
            enabled: stats || colorByState,
            colorByState,
            showGraph: stats,
            showBudgets: stats,
            showPools: stats,
            corner: isNarrow ? 'bottomRight' : 'topRight',
            scale: matchMedia('(width < 1200px)').matches ? 0.8 : 1
        });
    }
}
