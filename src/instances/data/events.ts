import type { Slot } from '../../core/handles';
import { logError } from '../../core/log';
import type { Quaternion } from '../../core/quaternion';
import { loadQuaternion } from '../../core/quaternion';
import type { Vector } from '../../core/vector';
import type { Pool } from './pool';
import type { InstanceTable } from './table';

/** Why an instance was removed or converted. 'hit' and 'unsupported' only ever revive. */
export type InstanceReason = 'explicit' | 'expired' | 'autoStop' | 'killY' | 'lost' | 'hit' | 'unsupported';

/** Event names, by their switches in a pool's event mask. */
export const EVENTS = {
    preRemove: 'instance:preremove',
    postRemove: 'instance:postremove',
    preConvert: 'instance:preconvert',
    postConvert: 'instance:postconvert',
    preSimulationChange: 'instance:presimulationchange',
    postSimulationChange: 'instance:postsimulationchange',
    impact: 'instance:impact'
} as const;

export type EventKind = keyof typeof EVENTS;

export interface Emitter {
    hasEvent(name: string): boolean;
    fire(name: string, ...args: unknown[]): unknown;
}

/** Makes the engine's own vectors, which listeners may keep. */
export interface MathTypes {
    vector(): Vector;
    quaternion(): Quaternion;
}

interface Buffered {
    readonly pool: Pool;
    readonly kind: EventKind;
    readonly args: unknown[];
}

/** Fires instance events on the pool's actor, then on the subsystem. Ask `wants` before building arguments. */
export class Events {
    everyone: Emitter | null = null;
    private buffered: Buffered[] = [];

    constructor(private readonly table: InstanceTable, readonly math: MathTypes) {}

    get queued(): number {
        return this.buffered.length;
    }

    wants(pool: Pool, kind: EventKind): boolean {
        const name = EVENTS[kind];
        return (!!pool.owner?.hasEvent(name) || !!this.everyone?.hasEvent(name)) && pool.settings.events[kind];
    }

    /** The leading arguments of removal and conversion events. */
    describe(slot: Slot, reason: InstanceReason): unknown[] {
        const { table, math } = this;
        return [
            table.handles.handleOf(slot),
            reason,
            table.getPivot(slot, math.vector()),
            loadQuaternion(math.quaternion(), table.rotation, slot * 4)
        ];
    }

    /** `stillTrue` is asked between the two emitters, since a listener may have removed the instance. */
    fire(pool: Pool, kind: EventKind, args: unknown[], stillTrue?: () => boolean): void {
        fireSafely(pool.owner, EVENTS[kind], args);
        if (stillTrue?.() ?? true) fireSafely(this.everyone, EVENTS[kind], args);
    }

    buffer(pool: Pool, kind: EventKind, args: unknown[]): void {
        this.buffered.push({ pool, kind, args });
    }

    /** Events that listeners cause wait for the next delivery, so that a frame's work has an end. */
    deliver(): void {
        if (this.buffered.length === 0) return;
        const due = this.buffered;
        this.buffered = [];
        for (const { pool, kind, args } of due) this.fire(pool, kind, args);
    }
}

/** A listener's exception must not leave a transition half made. */
export function fireSafely(emitter: Emitter | null, name: string, args: unknown[]): void {
    try {
        emitter?.fire(name, ...args);
    } catch (error) {
        logError(`A listener to '${name}' threw.`, error);
    }
}
