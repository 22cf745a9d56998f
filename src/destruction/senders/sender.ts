import type { Entity, GraphNode } from 'playcanvas';
import { Vec3 } from 'playcanvas';
import type { Schema } from '../../core/schema';
import { checkText } from '../../core/validate';
import type { Vector } from '../../core/vector';
import { copy } from '../../core/vector';
import { checkEntity } from '../../engine/asset-checks';
import { isSameOrNested } from '../../engine/entities';
import type { Emitter } from '../../instances/data/events';
import { fireSafely } from '../../instances/data/events';
import { resolveDamage, showOutcomes } from '../breakables/apply-damage';
import type { DamageOutcome } from '../breakables/breakable';
import type { BreakableWorld } from '../breakables/breakable-world';
import type { DamageInput, DamageResult } from '../breakables/damage';
import { dispatchEvents } from '../breakables/deferred';
import { ignoreDebris } from '../hosts/entity/debris-filter';
import type { Prop, PropRegistry } from '../hosts/entity/prop';
import type { BreakableInstance } from '../hosts/instances/breakable-pool';
import type { ActiveSender, SenderRegistry } from './sender-registry';

export const HIT_EVENT = 'hit';

export type Target = Prop | BreakableInstance;

/** The attributes that all hit senders have. */
export interface SenderConfig {
    damageType: string;
    source: Entity | null;
}

export const SENDER_SCHEMA: Schema = { damageType: checkText, source: checkEntity };

/** A hit sender's script, as far as this folder knows it. */
export interface SenderOwner<Config> {
    readonly script: Emitter & { readonly entity: Entity };
    /** The attributes as they are now. */
    readonly config: Config;
    /** Logs a mistake in the sender's setup, once. */
    report(message: string): void;
}

/** What the three hit senders share. A hit sender is a script that turns its entity's motion into damage. */
export abstract class Sender<Config extends SenderConfig = SenderConfig> implements ActiveSender {
    protected readonly props: PropRegistry;
    protected readonly breakables: BreakableWorld;

    constructor(protected readonly registry: SenderRegistry, protected readonly owner: SenderOwner<Config>) {
        this.props = registry.props;
        this.breakables = registry.props.breakables;
    }

    protected get entity(): Entity {
        return this.owner.script.entity;
    }

    prepare?(): void;

    update?(dt: number): void;

    /** Also called when the script is disabled. */
    stop(): void {
        this.registry.active.delete(this);
    }

    /** Whether an entity belongs to the sender or to its source: as itself, a descendant or an ancestor. */
    protected isOwn(other: GraphNode, { source }: SenderConfig): boolean {
        return isSameOrNested(other, this.entity) || (!!source && isSameOrNested(other, source));
    }

    /** Keeps the sender's body from colliding with debris from now on. Do not call during a physics step. */
    protected ignoreDebris(): void {
        if (this.entity.rigidbody) ignoreDebris(this.entity.rigidbody);
    }

    /** Damages a target, and fires `hit` after the target's own events. */
    protected damage(target: Target, config: SenderConfig, input: DamageInput & { point: Vector }): DamageOutcome {
        const source = config.source ?? this.entity;
        const outcome = resolveDamage(this.breakables, target, { ...input, type: config.damageType, source });
        showOutcomes(this.breakables, [outcome]);
        this.fireHit(target.owner.script.entity, input.point, outcome.result);
        return outcome;
    }

    protected fireHit(entity: Entity, point: Vector, result: DamageResult | null): void {
        const args = [entity, copy(new Vec3(), point), result];
        this.breakables.dispatcher.add(() => fireSafely(this.owner.script, HIT_EVENT, args));
        dispatchEvents(this.breakables);
    }
}
