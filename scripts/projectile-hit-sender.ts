import type { Entity, Vec3 } from 'playcanvas';
import { SenderControl } from '../src/app/destruction/sender-control';
import { checkVector } from '../src/core/validate';
import type { AfterHit, ProjectileConfig } from '../src/destruction/senders/projectile';
import { PROJECTILE_SCHEMA, Projectile } from '../src/destruction/senders/projectile';
import { HIT_EVENT } from '../src/destruction/senders/sender';
import { PluginScript } from './plugin-script';

/**
 * Damages the first prop in its way, at any speed, and is stopped by any solid collider. It flies by
 * itself, or as its dynamic rigidbody or the game moves it.
 *
 * @example
 * const bullet = template.instantiate();
 * app.root.addChild(bullet);
 * bullet.setPosition(gun.getPosition());
 * bullet.setRotation(gun.getRotation());
 */
export class ProjectileHitSender extends PluginScript {
    static override scriptName = 'projectileHitSender';

    /** `(entity, point, result)`. `result` is null if the entity is no prop. */
    static readonly EVENT_HIT = HIT_EVENT;

    /**
     * The points of damage of its hit.
     * @attribute
     * @range [0, 10000]
     */
    damage = 50;

    /**
     * Its speed along the entity's forward axis, in metres a second; 0 leaves it to the game to move it.
     * @attribute
     * @range [0, 2000]
     */
    speed = 50;

    /**
     * The factor on gravity, if it has no dynamic rigidbody.
     * @attribute
     * @range [0, 10]
     * @visibleif {speed > 0}
     */
    gravityScale = 0;

    /**
     * The push of its hit, in newton seconds.
     * @attribute
     * @range [0, 10000]
     */
    impulse = 100;

    /**
     * What becomes of its entity once it has hit something or is spent.
     * @attribute
     * @type {AfterHit}
     */
    afterHit: AfterHit = 'destroy';

    /**
     * How long it flies before it counts as spent, in seconds; 0 means no limit.
     * @attribute
     * @range [0, 600]
     */
    lifetime = 10;

    /**
     * How near to a prop's box it must pass, in metres; 0 tests its centre against the prop's collider.
     * @attribute
     * @range [0, 10]
     */
    radius = 0;

    /**
     * Sets off whenever the script is enabled, rather than waiting for a call of launch.
     * @attribute
     */
    launchOnStart = true;

    /**
     * The type of its damage, which picks a prop's multiplier.
     * @attribute
     */
    damageType = 'projectile';

    /**
     * Who the damage comes from, and whom it never hits; by default this entity.
     * @attribute
     * @type {import('playcanvas').Entity}
     */
    source: Entity | null = null;

    #control: SenderControl<ProjectileConfig, Projectile> =
        new SenderControl(this, PROJECTILE_SCHEMA, Projectile);

    get isFlying(): boolean {
        return this.#control.running?.isFlying ?? false;
    }

    /** Sets off from where the entity is now. `velocity`, in metres a second, replaces the `speed` attribute. */
    launch(velocity?: Vec3): void {
        if (velocity !== undefined) checkVector('velocity', velocity);
        this.#control.start()?.launch(velocity);
    }

    /** @internal */
    initialize(): void {
        this.#control.initialize(() => {
            if (this.#control.config.launchOnStart && !this.isFlying) this.#control.start()?.arm();
        });
    }

    /** @internal */
    swap(old: ProjectileHitSender): void {
        this.#control = this.#control.takeOver(old, [HIT_EVENT]);
    }
}
