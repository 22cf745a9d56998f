import { withRoom } from '../../core/arrays';
import { NO_HANDLE, NO_SLOT } from '../../core/handles';
import { copy } from '../../core/vector';
import { remaining } from '../data/budgets';
import type { ImpactList } from '../data/contacts';
import { Contact } from '../data/contacts';
import type { World } from '../data/world';

/** Seconds. Even with no interval, the substeps of one frame report one impact. */
const LEAST_INTERVAL = 1e-6;

const scratch = new Contact();

/** Adds a contact to a list of impacts, if it is hard enough for its pool to want it. It is safe during a step. */
export function recordImpact({ table, events }: World, impacts: ImpactList, contact: Contact): void {
    const { slot, other, collider, impulse } = contact, pool = table.pool[slot];
    if (impulse < pool.impactThreshold) return;
    pool.observer?.noteImpact(contact);
    if (!pool.hasImpactListener || impulse < pool.settings.events.impactThreshold) return;
    const index = impacts.count;
    impacts.add(contact);
    impacts.sources[index] = pool;
    impacts.eventIndices[index] = events.queue.size;
    impacts.handles[index] = table.handles.handleOf(slot);
    impacts.otherHandles[index] = other === NO_SLOT ? NO_HANDLE : table.handles.handleOf(other);
    impacts.entities[index] = other === NO_SLOT ? collider?.entity ?? null : table.pool[other].entity;
}

/** Queues an event for each impact that is within its pool's rate limits, and clears the list. */
export function queueImpactEvents(world: World, impacts: ImpactList): void {
    const { events } = world;
    let queued = 0;
    for (let i = 0; i < impacts.count; i++) {
        const { slot, point, normal, impulse } = impacts.read(i, scratch);
        if (!passRateLimits(world, impacts, i, slot)) continue;
        const impact = {
            point: copy(events.math.vector(), point),
            normal: copy(events.math.vector(), normal),
            impulse,
            entity: impacts.entities[i],
            otherId: impacts.otherHandles[i]
        };
        events.enqueue(impacts.sources[i]!, 'impact', [impacts.handles[i], impact], impacts.eventIndices[i] + queued++);
    }
    scratch.collider = null;
    impacts.clear();
}

/** Counts an impact against the limits of its instance and its pool. False if either is spent. */
function passRateLimits({ impacts: limits, time }: World, impacts: ImpactList, index: number, slot: number): boolean {
    const source = impacts.sources[index]!, handle = impacts.handles[index];
    const { impactInterval, maxImpactsPerFrame } = source.settings.events;
    limits.reporters = withRoom(limits.reporters, slot + 1);
    limits.quietUntil = withRoom(limits.quietUntil, slot + 1);
    const isTooSoon = limits.reporters[slot] === handle && time < limits.quietUntil[slot];
    const count = limits.counts.get(source) ?? 0;
    if (isTooSoon || remaining(maxImpactsPerFrame, count) <= 0) return false;

    limits.reporters[slot] = handle;
    limits.quietUntil[slot] = time + Math.max(impactInterval, LEAST_INTERVAL);
    limits.counts.set(source, count + 1);
    return true;
}
