import type { AppBase, Entity } from 'playcanvas';
import { Script } from 'playcanvas';
import type { Schema } from '../src/core/schema';
import { checkBoolean, numberIn, oneOf } from '../src/core/validate';
import { whenCloned } from '../src/engine/cloning';
import { InstancedPhysicsSubsystem } from '../src/app/subsystem';
import { AttributeReader, copyAttributes } from '../src/engine/scripts/attributes';
import { LiveConfig } from '../src/engine/scripts/live-config';
import { Panel } from '../src/app/overlay/panel';

/** @enum {string} */
const OverlayCorner = {
    'Top left': 'topLeft', 'Top right': 'topRight', 'Bottom left': 'bottomLeft', 'Bottom right': 'bottomRight'
} as const;
type OverlayCorner = typeof OverlayCorner[keyof typeof OverlayCorner];

const SCHEMA: Schema = {
    corner: oneOf(Object.values(OverlayCorner)),
    scale: numberIn(0.5, 3),
    showGraph: checkBoolean,
    showBudgets: checkBoolean,
    showPools: checkBoolean,
    colorByState: checkBoolean
};

/**
 * Shows what instances cost, over the game's canvas, for as long as it is enabled.
 *
 * @example
 * entity.script.create(InstancedPhysicsOverlay, { properties: { colorByState: true } });
 */
export class InstancedPhysicsOverlay extends Script {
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

    private readonly live = new LiveConfig<this>(new AttributeReader(this, InstancedPhysicsOverlay.scriptName, SCHEMA));
    private panel: Panel | null = null;
    /** Whether it was this script that asked for the debug view, which code can ask for too. */
    private isColoring = false;

    constructor(args: { app: AppBase; entity: Entity; enabled?: boolean }) {
        super(args);
        whenCloned(this, InstancedPhysicsOverlay.scriptName, original => copyAttributes(this, original, SCHEMA));
        this.on('disable', this.hide, this);
    }

    /** @internal */
    initialize(): void {
        this.update();
    }

    /** @internal */
    update(): void {
        const config = this.live.current;
        this.setColoring(config.colorByState);
        // Node and workers have no page.
        if (globalThis.document?.body) this.panel ??= new Panel(this.app);
        this.panel?.update(config);
    }

    /** @internal */
    swap(old: InstancedPhysicsOverlay): void {
        copyAttributes(this, old, SCHEMA);
        old.hide();
    }

    private hide(): void {
        this.setColoring(false);
        this.panel?.destroy();
        this.panel = null;
    }

    private setColoring(on: boolean): void {
        if (on !== this.isColoring) InstancedPhysicsSubsystem.get(this.app).colorByState = this.isColoring = on;
    }
}
