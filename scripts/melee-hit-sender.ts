import type { Entity } from 'playcanvas';
import { Vec3 } from 'playcanvas';
import { SenderControl } from '../src/app/destruction/sender-control';
import { checkLifetime } from '../src/app/spawn-options';
import type { MeleeConfig } from '../src/destruction/senders/melee-sweep';
import { MELEE_SCHEMA, MeleeSweep } from '../src/destruction/senders/melee-sweep';
import { HIT_EVENT } from '../src/destruction/senders/sender';
import { PluginScript } from './plugin-script';

/**
 * A blade that damages the props it passes through during a swing, each once. Its path is swept from
 * frame to frame, so no swing is too fast for it.
 *
 * @example
 * sword.script.meleeHitSender.beginSwing(0.3);
 */
export class MeleeHitSender extends PluginScript {
    static override scriptName = 'meleeHitSender';

    /** `(entity, point, result)` */
    static readonly EVENT_HIT = HIT_EVENT;

    /**
     * The points of damage of one hit.
     * @attribute
     * @range [0, 10000]
     */
    damage = 50;

    /**
     * Where the blade starts, in metres as for a child of this entity.
     * @attribute
     */
    base = new Vec3(0, 0, 0);

    /**
     * Where it ends, in metres as for a child of this entity.
     * @attribute
     */
    tip = new Vec3(0, 0, -1);

    /**
     * Half the blade's thickness, in metres.
     * @attribute
     * @range [0, 10]
     */
    radius = 0.1;

    /**
     * The push of one hit along the swing, in newton seconds.
     * @attribute
     * @range [0, 10000]
     */
    impulse = 200;

    /**
     * The type of its damage, which picks a prop's multiplier.
     * @attribute
     */
    damageType = 'melee';

    /**
     * Who the damage comes from, and whom it never hits; by default this entity.
     * @attribute
     * @type {import('playcanvas').Entity}
     */
    source: Entity | null = null;

    #control: SenderControl<MeleeConfig, MeleeSweep> = new SenderControl(this, MELEE_SCHEMA, MeleeSweep);

    get isSwinging(): boolean {
        return this.#control.running?.isSwinging ?? false;
    }

    /** Starts a new swing from where the blade is now. It lasts for `seconds`, or until `endSwing`. */
    beginSwing(seconds = Infinity): void {
        checkLifetime('seconds', seconds);
        this.#control.start()?.begin(seconds);
    }

    endSwing(): void {
        this.#control.running?.end();
    }

    /** @internal */
    swap(old: MeleeHitSender): void {
        this.#control = this.#control.takeOver(old, [HIT_EVENT]);
    }
}
