import type { PropRegistry } from '../hosts/entity/prop';
import type { BreakablePools } from '../hosts/instances/breakable-pool';

/** A solver follows the engine by a step, and so pushes an instance away before the engine's body has reached it. */
const STEPS_AHEAD = 2;

/** A hit sender, as the frame's passes see it. */
export interface ActiveSender {
    /** Called before each physics step. */
    prepare?(): void;
    /** Called once a frame, after the step. `dt` is in simulation seconds. */
    update?(dt: number): void;
}

/** The hit senders of one app. Their scripts have no `update`, so a sender that has nothing to do costs nothing. */
export class SenderRegistry {
    /** The senders that have work to do. Each adds and removes itself. */
    readonly active = new Set<ActiveSender>();
    /** The collision senders whose windows are open. */
    readonly colliding = new Set<{ hitInstances(dt: number): void }>();
    /** The simulation time of the last `updateSenders`. */
    lastUpdateTime: number;

    constructor(readonly props: PropRegistry, readonly pools: BreakablePools) {
        this.lastUpdateTime = props.breakables.world.time;
    }
}

/** A pass, before the step. Launches the armed projectiles, and connects collision senders to their colliders. */
export function prepareSenders({ active }: SenderRegistry): void {
    if (active.size > 0) active.forEach(sender => sender.prepare?.());
}

/** A pass, before each substep. */
export function foreseeInstanceHits({ colliding, pools, props }: SenderRegistry): void {
    const { step } = props.breakables.world;
    if (pools.all.length === 0 || colliding.size === 0 || step.simulated === 0) return;
    for (const sender of [...colliding]) sender.hitInstances(step.substepTime * STEPS_AHEAD);
}

/** A pass, after the step. Moves projectiles and sweeps blades, and applies the damage of their hits. */
export function updateSenders(registry: SenderRegistry): void {
    const { active, props: { breakables: { world: { time } } } } = registry;
    const dt = time - registry.lastUpdateTime;
    registry.lastUpdateTime = time;
    if (active.size === 0) return;
    // Listeners may stop senders, or start new ones, which wait for the next frame.
    for (const sender of [...active]) {
        if (active.has(sender)) sender.update?.(dt);
    }
}
