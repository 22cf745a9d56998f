import type { PropRegistry } from '../hosts/entity/prop';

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
    /** The simulation time of the last `updateSenders`. */
    lastUpdateTime: number;

    constructor(readonly props: PropRegistry) {
        this.lastUpdateTime = props.breakables.world.time;
    }
}

/** A pass, before the step. Launches the armed projectiles, and connects collision senders to their colliders. */
export function prepareSenders({ active }: SenderRegistry): void {
    if (active.size > 0) active.forEach(sender => sender.prepare?.());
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
