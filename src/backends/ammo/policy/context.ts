import type { Slot } from '../../../core/handles';
import type { Collider } from '../../../instances/data/colliders';
import type { SharedGroup } from '../../../instances/data/group';
import type { World } from '../../../instances/data/world';
import type { AmmoBodies } from '../bodies';
import type { AmmoColliders } from '../colliders';
import type { HeapAccount } from '../heap-account';

/** What a policy knows of the backend that it serves. */
export interface PolicyContext {
    readonly world: World;
    readonly group: SharedGroup;
    readonly bodies: AmmoBodies;
    readonly colliders: AmmoColliders;
    readonly heap: HeapAccount;
    /** Seconds by which the coming substep is expected to take bodies beyond their poses in the table. */
    readonly horizon: number;
    /** The same for a collider. A kinematic one has made the move of all the frame's substeps already. */
    horizonOf(collider: Collider): number;
    /** Whether an instance has a body in this backend: its own, or a proxy. */
    hasBody(slot: Slot): boolean;
}
