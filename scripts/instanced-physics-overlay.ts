import type { OverlayCorner } from '../src/app/overlay/config';
import { OverlayControl } from '../src/app/overlay/control';
import { PluginScript } from './plugin-script';

/**
 * Shows what instances cost, over the game's canvas, for as long as it is enabled.
 *
 * @example
 * entity.script.create(InstancedPhysicsOverlay, { properties: { colorByState: true } });
 */
export class InstancedPhysicsOverlay extends PluginScript {
    static override scriptName = 'instancedPhysicsOverlay';

    /**
     * The corner of the canvas that the panel is in.
     * @attribute
     * @type {OverlayCorner}
     */
    corner: OverlayCorner = 'topRight';

    /**
     * A factor for the size of the panel.
     * @attribute
     * @range [0.5, 3]
     */
    scale = 1;

    /**
     * Shows a graph of the time that recent frames took, by phase.
     * @attribute
     */
    showGraph = true;

    /**
     * Shows how much of each budget is used, and what it has put off or denied.
     * @attribute
     */
    showBudgets = true;

    /**
     * Shows the pools that have the most instances, by the names of their entities.
     * @attribute
     */
    showPools = true;

    /**
     * Draws instances and debris in the colours that the panel gives their states.
     * @attribute
     */
    colorByState = false;

    /**
     * Draws the bonds of partial props, from green to red by their load, and their anchors in blue.
     * @attribute
     */
    showStructures = false;

    #control: OverlayControl = new OverlayControl(this);

    /** @internal */
    initialize(): void {
        this.#control.update();
    }

    /** @internal */
    update(): void {
        this.#control.update();
    }

    /** @internal */
    swap(old: InstancedPhysicsOverlay): void {
        this.#control = this.#control.takeOver(old);
    }
}
