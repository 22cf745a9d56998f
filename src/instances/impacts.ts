import { withRoom } from '../core/arrays';
import type { Handle, Slot } from '../core/handles';
import { NO_HANDLE, NO_SLOT } from '../core/handles';
import type { Vector } from '../core/vector';
import { copy } from '../core/vector';
import type { Contact, ContactListener } from './data/backend';
import { remaining } from './data/budgets';
import type { World } from './data/world';

/** The second argument of `instance:impact`, in terms of this layer. */
interface Impact {
    point: Vector;
    normal: Vector;
    impulse: number;
    entity: object | null;
    otherId: Handle;
}

/** Turns the backend's contacts into rate-limited impact events. */
export class Impacts implements ContactListener {
    listening = false;
    /** When each slot may next report one. */
    private quietUntil = new Float64Array(0);

    constructor(private readonly world: World) {}

    /** Call before each step: listeners come and go. */
    prepare(): void {
        const { pools, events } = this.world;
        this.listening = false;
        for (let i = 0; i < pools.all.length; i++) {
            const pool = pools.all[i];
            pool.wantsImpacts = events.wants(pool, 'impact');
            pool.impactsThisFrame = 0;
            this.listening ||= pool.wantsImpacts;
        }
    }

    forget(slot: Slot): void {
        if (slot < this.quietUntil.length) this.quietUntil[slot] = 0;
    }

    onContact({ slot, other, collider, point, normal, impulse }: Contact): void {
        const { table, events, time } = this.world;
        const pool = table.pool[slot];
        const { impactThreshold, impactInterval, maxImpactsPerFrame } = pool.settings.events;
        if (!pool.wantsImpacts || impulse < impactThreshold) return;
        this.quietUntil = withRoom(this.quietUntil, slot + 1);
        if (time < this.quietUntil[slot] || remaining(maxImpactsPerFrame, pool.impactsThisFrame) <= 0) return;

        // Even with no interval, the substeps of one frame report one impact.
        this.quietUntil[slot] = time + Math.max(impactInterval, 1e-6);
        pool.impactsThisFrame++;
        const impact: Impact = {
            point: copy(events.math.vector(), point),
            normal: copy(events.math.vector(), normal),
            impulse,
            entity: other === NO_SLOT ? collider?.entity ?? null : table.pool[other].host,
            otherId: other === NO_SLOT ? NO_HANDLE : table.handles.handleOf(other)
        };
        events.buffer(pool, 'impact', [table.handles.handleOf(slot), impact]);
    }
}
