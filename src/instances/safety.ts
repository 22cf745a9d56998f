import type { Slot } from '../core/handles';
import { SlotRecords } from '../core/slot-records';
import type { SlotSet } from '../core/slot-set';
import { copy, distance, dot, load, vector } from '../core/vector';
import type { Pool } from './data/pool';
import { Zone } from './data/spatial-index';
import { Flag } from './data/table';
import { Verdicts } from './verdicts';
import type { World } from './data/world';

/** Metres a second downward. Slower than this is not a fall. */
const FALLING_SPEED = 0.1;

const scratch = vector();

/** The rules that catch runaways: the kill height, the longest fall and the greatest distance. */
export class Safety {
    /** Seconds for which each falling instance has fallen. */
    private readonly falls = new SlotRecords(1);
    private readonly verdicts: Verdicts;

    constructor(private readonly world: World) {
        this.verdicts = new Verdicts(world);
    }

    forget(slot: Slot): void {
        this.falls.delete(slot);
    }

    update(dt: number): void {
        const { pools, bodies, flight } = this.world;
        let anyRule = false;
        for (let i = 0; i < pools.all.length; i++) {
            const { limitFallTime, limitDistance, limitHeight } = pools.all[i].settings.safety;
            anyRule ||= limitFallTime || limitDistance || limitHeight;
            if (limitDistance) this.followHost(pools.all[i]);
        }
        if (!anyRule) return;
        this.checkAll(bodies.awake, dt);
        this.checkAll(flight.flyers, dt);
        this.verdicts.carryOut();
    }

    /** An actor that moves can leave sleeping instances too far behind. */
    private followHost(pool: Pool): void {
        const position = pool.host.getPosition();
        if (distance(position, pool.origin) === 0) return;
        copy(pool.origin, position);
        const { index, table } = this.world;
        index.forEach(
            Zone.Bodies,
            slot => table.pool[slot] === pool && table.has(slot, Flag.Simulates) && this.check(slot, 0)
        );
    }

    private checkAll({ slots, size }: SlotSet, dt: number): void {
        for (let i = 0; i < size; i++) this.check(slots[i], dt);
    }

    private check(slot: Slot, dt: number): void {
        const { table } = this.world;
        const { settings: { safety, autoStop }, origin } = table.pool[slot];
        if (safety.limitHeight && table.getPivot(slot, scratch).y < safety.killHeight && safety.killAction !== 'none') {
            this.verdicts.add(slot, safety.killAction, 'killY');
        } else if (safety.limitDistance && distance(table.getPivot(slot, scratch), origin) > safety.maxDistance) {
            this.verdicts.add(slot, autoStop.action, 'lost');
        } else if (safety.limitFallTime && this.timeFall(slot, dt) > safety.maxFallTime) {
            this.verdicts.add(slot, autoStop.action, 'lost');
        }
    }

    private timeFall(slot: Slot, dt: number): number {
        const { table, up } = this.world;
        if (dot(load(scratch, table.linearVelocity, slot * 3), up) > -FALLING_SPEED) {
            this.falls.delete(slot);
            return 0;
        }
        const at = this.falls.obtain(slot);
        return (this.falls.data[at] += dt);
    }
}
