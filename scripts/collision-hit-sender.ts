import type { Entity } from 'playcanvas';
import { SenderControl } from '../src/app/destruction/sender-control';
import { checkLifetime } from '../src/app/spawn-options';
import type { CollisionConfig, ImpactMeasure } from '../src/destruction/senders/collision-damage';
import { COLLISION_SCHEMA, CollisionDamage } from '../src/destruction/senders/collision-damage';
import { HIT_EVENT } from '../src/destruction/senders/sender';
import { PluginScript } from './plugin-script';

/**
 * Makes a rigid body damage the props that it runs into, while its window is open.
 *
 * @example
 * barrel.rigidbody.applyImpulse(impulse);
 * barrel.script.collisionHitSender.open(2);
 */
export class CollisionHitSender extends PluginScript {
    static override scriptName = 'collisionHitSender';

    /** `(entity, point, result)` */
    static readonly EVENT_HIT = HIT_EVENT;

    /**
     * The points of damage for each metre a second, or for each newton second.
     * @attribute
     * @range [0, 1000]
     */
    damagePerUnit = 10;

    /**
     * What the damage follows: the speed at which the two close, or the impulse, which grows with mass too.
     * @attribute
     * @type {ImpactMeasure}
     */
    measure: ImpactMeasure = 'speed';

    /**
     * The slowest impact that does damage, in metres a second.
     * @attribute
     * @range [0, 100]
     */
    minSpeed = 2;

    /**
     * The fraction of its speed that it keeps in breaking a static prop of its own mass; a lighter prop slows it less.
     * @attribute
     * @range [0, 1]
     */
    carryThrough = 0.5;

    /**
     * If this entity is a prop too, each impact damages it as much.
     * @attribute
     */
    damageSelf = false;

    /**
     * The least time between two hits on one prop, in seconds.
     * @attribute
     * @range [0, 10]
     */
    interval = 0.25;

    /**
     * Opens the window whenever the script is enabled, rather than waiting for a call of open.
     * @attribute
     */
    openOnStart = true;

    /**
     * The type of its damage, which picks a prop's multiplier.
     * @attribute
     */
    damageType = 'impact';

    /**
     * Who the damage comes from, and whom it never hits; by default this entity.
     * @attribute
     * @type {import('playcanvas').Entity}
     */
    source: Entity | null = null;

    #control: SenderControl<CollisionConfig, CollisionDamage> =
        new SenderControl(this, COLLISION_SCHEMA, CollisionDamage);

    get isOpen(): boolean {
        return this.#control.running?.isOpen ?? false;
    }

    /** Opens the window for `seconds`, or until `close`. */
    open(seconds = Infinity): void {
        checkLifetime('seconds', seconds);
        this.#control.start()?.open(seconds);
    }

    close(): void {
        this.#control.running?.stop();
    }

    /** @internal */
    initialize(): void {
        this.#control.initialize(() => {
            if (this.#control.config.openOnStart) this.open();
        });
    }

    /** @internal */
    swap(old: CollisionHitSender): void {
        this.#control = this.#control.takeOver(old, [HIT_EVENT]);
    }
}
