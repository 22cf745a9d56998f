import type { Handle, Slot } from '../core/handles';
import { NO_SLOT } from '../core/handles';
import type { StopAction } from './data/choices';
import type { InstanceReason } from './data/events';
import { Flag } from './data/table';
import type { World } from './data/world';

/** Stop actions that a pass has decided on. They run after it, since their listeners can change what it walks. */
export class Verdicts {
    private count = 0;
    private readonly handles: Handle[] = [];
    private readonly actions: StopAction[] = [];
    private readonly reasons: InstanceReason[] = [];

    constructor(private readonly world: World) {}

    add(slot: Slot, action: StopAction, reason: InstanceReason): void {
        if (action === 'none') return;
        this.handles[this.count] = this.world.table.handles.handleOf(slot);
        this.actions[this.count] = action;
        this.reasons[this.count++] = reason;
    }

    carryOut(): void {
        const { table, transitions } = this.world;
        for (let i = 0; i < this.count; i++) {
            const slot = table.handles.slotOf(this.handles[i]);
            if (slot === NO_SLOT || !table.has(slot, Flag.Simulates)) continue;
            transitions.apply(slot, this.actions[i], this.reasons[i]);
        }
        this.count = 0;
    }
}
