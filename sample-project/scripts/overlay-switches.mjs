import { Script } from 'playcanvas';
import { InstancedPhysicsSubsystem } from './instanced-physics.mjs';
import { byId, listen } from './page.mjs';

/** Lets the page's two switches work this entity's overlay script. */
export class OverlaySwitches extends Script {
    static scriptName = 'overlaySwitches';

    initialize() {
        // Or the last scene's denials would be shown as this one's.
        InstancedPhysicsSubsystem.get(this.app).resetStats();
        for (const id of ['overlay', 'states']) listen(this, byId(id), 'change', () => this.apply());
        this.apply();
    }

    /** The plugin lays its panel over the canvas, where it would meet the page's own. */
    postUpdate() {
        const panel = document.querySelector('body > .instanced-physics-overlay');
        if (panel) byId('readouts').prepend(panel);
    }

    apply() {
        const stats = byId('overlay').checked, colorByState = byId('states').checked;
        // With colours alone, what is left of the panel is their legend.
        Object.assign(this.entity.script.instancedPhysicsOverlay, {
            enabled: stats || colorByState,
            colorByState,
            showGraph: stats,
            showBudgets: stats,
            showPools: stats,
            scale: matchMedia('(width < 1200px)').matches ? 0.8 : 1
        });
    }
}
