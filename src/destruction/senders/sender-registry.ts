import type { PropRegistry } from '../hosts/entity/prop';
import type { BreakablePools } from '../hosts/instances/breakable-pool';
import { foreseeLandingsOnInstances } from '../hosts/instances/landings';

/** A hit sender, as the frame's passes see it. */
export interface ActiveSender {
    /** Called before each physics step. */
    prepare?(): void;
    /** Called once a frame, after the step. `dt` is in simulation seconds. */
    update?(dt: number): void;
}

interface CollidingSender {
    hitInstances(): void;
}

/** The hit senders of one app. Their scripts have no `update`, so a sender that has nothing to do costs nothing. */
export class SenderRegistry {
    /** The senders that have work to do. Each adds and removes itself. */
    readonly active = new Set<ActiveSender>();
    /** The collision senders whose windows are open. */
    readonly colliding = new Set<CollidingSender>();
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
    if (pools.all.length === 0 || props.breakables.world.step.simulated === 0) return;
    if (colliding.size > 0) colliding.forEach(hitInstances);
    if (props.byEntity.size > 0) foreseeLandingsOnInstances(pools);
}

function hitInstances(sender: CollidingSender): void {
    sender.hitInstances();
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
