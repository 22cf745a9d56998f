import type { Entity, GraphNode } from 'playcanvas';
import { Vec3 } from 'playcanvas';
import type { Vector } from '../../core/vector';
import { copy } from '../../core/vector';
import { isKin } from '../../engine/entities';
import type { Emitter } from '../../instances/data/events';
import { fireSafely } from '../../instances/data/events';
import type { Blow, DamageResult } from '../breakables/damage';
import { decide, show } from '../breakables/apply-damage';
import { keepClearOfDebris } from '../hosts/entity/debris-filter';
import type { Prop } from '../hosts/entity/prop';
import type { Props } from '../breakables/props';

export const HIT_EVENT = 'hit';

/** The attributes that all hit senders have. */
export interface SenderConfig {
    damageType: string;
    source: Entity | null;
}

/** A hit sender's script, as far as this layer knows it. */
export interface SenderOwner<Config> {
    readonly script: Emitter & { readonly entity: Entity };
    /** The attributes as they are now. */
    readonly config: Config;
    report(message: string): void;
}

/** What the three hit senders share. None has an update: the subsystem ticks those that have work to do. */
export abstract class Sender<Config extends SenderConfig = SenderConfig> {
    constructor(protected readonly props: Props, protected readonly owner: SenderOwner<Config>) {}

    protected get entity(): Entity {
        return this.owner.script.entity;
    }

    beforeStep?(): void;

    /** `dt` is in simulation seconds. */
    tick?(dt: number): void;

    /** When its script is disabled. */
    stop(): void {
        this.props.senders.delete(this);
    }

    /** Whether an entity is the sender's own or its source's: a part of either, or what carries it. */
    protected isOwn(other: GraphNode, { source }: SenderConfig): boolean {
        return isKin(other, this.entity) || (!!source && isKin(other, source));
    }

    /** From now on. Not during a step. */
    protected avoidDebris(): void {
        if (this.entity.rigidbody) keepClearOfDebris(this.entity.rigidbody);
    }

    /** Damages a prop, and fires `hit` after the prop's own events. */
    protected strike(prop: Prop, { damageType, source }: SenderConfig, blow: Blow & { point: Vector }): DamageResult {
        const wound = decide(prop, { ...blow, type: damageType, source: source ?? this.entity });
        this.props.dispatcher.hold(() => show(wound));
        this.announce(prop.entity, blow.point, wound.result);
        return wound.result;
    }

    protected announce(entity: Entity, point: Vector, result: DamageResult | null): void {
        const args = [entity, copy(new Vec3(), point), result];
        this.props.dispatcher.add(() => fireSafely(this.owner.script, HIT_EVENT, args));
        this.props.finishCall();
    }
}
