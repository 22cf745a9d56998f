import type { Entity, Script } from 'playcanvas';
import { EventHandler, Vec3 } from 'playcanvas';
import type { Handle } from '../core/handles';
import {
    checkAnything, checkBoolean, checkNonNegative, checkPosition, checkText, oneOf, recordOf
} from '../core/validate';
import { copy } from '../core/vector';
import type { DamageOptions, DamageResult } from '../destruction/breakables/damage';
import type { PropState } from '../destruction/breakables/health';
import type { Props } from '../destruction/breakables/props';
import type { RadialDamageOptions } from '../destruction/breakables/radial-damage';
import { checkEntity } from '../engine/asset-checks';

/** A `DestructibleComponent`, as the subsystem's methods and events give it. */
export interface Destructible extends Script {
    readonly health: number;
    readonly state: PropState;
    readonly debris: Handle[];
    applyDamage(amount: number, options?: DamageOptions): DamageResult;
    break(options?: DamageOptions): DamageResult;
    reset(): void;
    prepare(): Promise<boolean>;
}

export interface RadialDamageResult extends DamageResult {
    prop: Destructible;
}

const checkRadialOptions = recordOf<RadialDamageOptions>({
    falloff: oneOf(['linear', 'none']),
    lineOfSight: checkBoolean,
    type: checkText,
    source: checkAnything,
    speed: checkNonNegative,
    impulse: checkNonNegative
});

/**
 * Damages props by place: `sim.destruction`. It also fires the events of every prop of the app, each
 * with the prop in front of the event's own arguments.
 *
 * @example
 * sim.destruction.applyRadialDamage(bomb.getPosition(), 6, 250, { lineOfSight: true });
 * sim.destruction.on('break', prop => (score += prop.entity.tags.has('vase') ? 50 : 10));
 */
export class Destruction extends EventHandler {
    private readonly runtime: { readonly props: Props | null };

    /** @internal */
    constructor(runtime: { readonly props: Props | null }) {
        super();
        this.runtime = runtime;
    }

    /**
     * Damages every standing prop whose box reaches into a sphere, by the distance to that box. Returns a
     * result for each, nearest first. What lies around already is left to `instances.applyRadialImpulse`.
     */
    applyRadialDamage(
        origin: Vec3, radius: number, damage: number, options: RadialDamageOptions = {}
    ): RadialDamageResult[] {
        checkPosition('origin', origin);
        checkNonNegative('radius', radius);
        checkNonNegative('damage', damage);
        checkRadialOptions('options', options);
        const wounds = this.runtime.props?.blast(copy(new Vec3(), origin), radius, damage, options) ?? [];
        return wounds.map(({ prop, result }) => ({ ...result, prop: prop.owner.script as Destructible }));
    }

    /** The prop that an entity is or is a part of, such as one that a ray has hit. */
    findProp(entity: Entity | null): Destructible | null {
        checkEntity('entity', entity);
        return this.runtime.props?.find(entity)?.owner.script as Destructible | undefined ?? null;
    }
}
