import { JobQueue } from '../../core/job-queue';
import { logError } from '../../core/log';
import type { Quaternion } from '../../core/quaternion';
import type { Vector } from '../../core/vector';
import type { Settings } from './settings';

/** Why an instance was removed or converted. 'hit' revives, or splits debris; 'unsupported' only revives. */
export type InstanceReason = 'explicit' | 'expired' | 'autoStop' | 'killY' | 'lost' | 'hit' | 'unsupported' | 'broken';

/** Event names, by their switches in a pool's settings. */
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

/** The part of a pool that events need. */
export interface EventSource {
    /** The actor, which hears the events before the subsystem does. */
    readonly owner: Emitter | null;
    readonly settings: Settings;
}

/** Makes the engine's own vectors, which listeners may keep. */
export interface MathTypes {
    vector(): Vector;
    quaternion(): Quaternion;
}

/** Fires instance events on the pool's actor, then on the subsystem. Ask `wants` before building arguments. */
export class InstanceEvents {
    /** Hears the events of every pool. */
    subsystem: Emitter | null = null;
    /** The events that wait for the end of the frame. */
    readonly queue = new JobQueue();

    constructor(readonly math: MathTypes) {}

    wants({ owner, settings }: EventSource, kind: EventKind): boolean {
        const name = EVENTS[kind];
        return (!!owner?.hasEvent(name) || !!this.subsystem?.hasEvent(name)) && settings.events[kind];
    }

    /** `stillTrue` is asked between the two emitters, since a listener may have removed the instance. */
    fire(source: EventSource, kind: EventKind, args: unknown[], stillTrue?: () => boolean): void {
        fireSafely(source.owner, EVENTS[kind], args);
        if (stillTrue?.() ?? true) fireSafely(this.subsystem, EVENTS[kind], args);
    }

    /** @param index - Its place in the queue; by default the end. */
    enqueue(source: EventSource, kind: EventKind, args: unknown[], index = this.queue.size): void {
        this.queue.insert(index, () => this.fire(source, kind, args));
    }
}

/** A listener's exception must not leave a change of state half made. */
export function fireSafely(emitter: Emitter | null, name: string, args: unknown[]): void {
    try {
        emitter?.fire(name, ...args);
    } catch (error) {
        logError(`A listener to '${name}' threw.`, error);
    }
}
