import type { Entity, Script } from 'playcanvas';
import { EventHandler, Vec3 } from 'playcanvas';
import type { Handle } from '../../core/handles';
import {
    checkAnything, checkBoolean, checkNonNegative, checkPosition, checkText, oneOf, recordOf
} from '../../core/validate';
import { copy } from '../../core/vector';
import type { PropState } from '../../destruction/breakables/health';
import { checkEntity } from '../../engine/asset-checks';
import type { RadialDamageOptions } from '../../destruction/breakables/radial-damage';
import type { DamageOptions, DamageResult } from '../../destruction/breakables/damage';
import { checkDamageOptions } from '../../destruction/breakables/damage';
import type { Prop } from '../../destruction/hosts/entity/prop';
import { findProp } from '../../destruction/hosts/entity/prop';
import type { DestructionSystem } from './system';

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
    /** For an instance, the script on its actor's entity. */
    prop: Destructible;
}

/** For the options that `sim.explode` has too. */
export const BLAST_CHECKS = {
    falloff: oneOf(['linear', 'none']),
    lineOfSight: checkBoolean,
    type: checkText,
    source: checkAnything,
    speed: checkNonNegative
};

const checkRadialOptions = recordOf<RadialDamageOptions>({ ...BLAST_CHECKS, impulse: checkNonNegative });

/**
 * Damages props by place: `sim.destruction`. It also fires the events of every prop of the app, each
 * with the prop in front of the event's own arguments.
 *
 * @example
 * sim.destruction.applyRadialDamage(bomb.getPosition(), 6, 250, { lineOfSight: true });
 * sim.destruction.on('break', prop => (score += prop.entity.tags.has('vase') ? 50 : 10));
 */
export class Destruction extends EventHandler {
    private readonly runtime: { readonly destructionSystem: DestructionSystem | null };

    /** @internal */
    constructor(runtime: { readonly destructionSystem: DestructionSystem | null }) {
        super();
        this.runtime = runtime;
    }

    /**
     * Damages every standing prop or breakable instance whose box reaches into a sphere, by the distance to that box.
     * Returns a result for each, nearest first. `sim.explode` also throws what lies around already.
     */
    applyRadialDamage(
        origin: Vec3, radius: number, damage: number, options: RadialDamageOptions = {}
    ): RadialDamageResult[] {
        checkPosition('origin', origin);
        checkNonNegative('radius', radius);
        checkNonNegative('damage', damage);
        checkRadialOptions('options', options);
        const system = this.runtime.destructionSystem;
        if (!system) return [];
        const center = copy(new Vec3(), origin);
        const outcomes = system.applyRadialDamage({ origin: center, radius, amount: damage, options });
        return outcomes.map(({ breakable, result }) => ({ ...result, prop: scriptOf(breakable as Prop) }));
    }

    /**
     * As a prop's `applyDamage`, for an instance of an actor whose entity has a `DestructibleComponent`. Null if the
     * handle is dead, or its instance is not breakable.
     */
    damageInstance(id: Handle, amount: number, options: DamageOptions = {}): DamageResult | null {
        checkNonNegative('amount', amount);
        checkDamageOptions('options', options);
        return this.runtime.destructionSystem?.damageInstance(id, { ...options, amount }) ?? null;
    }

    /** The points that an instance has left. Null if the handle is dead, or its instance is not breakable. */
    getInstanceHealth(id: Handle): number | null {
        return this.runtime.destructionSystem?.getInstanceHealth(id) ?? null;
    }

    /** The prop that an entity is or is a part of, such as one that a ray has hit. */
    findProp(entity: Entity | null): Destructible | null {
        checkEntity('entity', entity);
        const system = this.runtime.destructionSystem;
        const prop = system && findProp(system.props, entity);
        return prop && scriptOf(prop);
    }
}

function scriptOf({ owner }: Prop): Destructible {
    return owner.script as Destructible;
}
