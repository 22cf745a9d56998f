import type { Slot } from '../../core/handles';
import { SlotRecords } from '../../core/slot-records';
import type { Materials, PoolMaterial } from './materials';
import type { ShapeRegistry } from './shapes/shape-registry';

/** The kind of body that a solver has for an instance. */
export const enum Holding {
    None,
    /** Dynamic. A revived body is one whose instance may not have left the stored state yet. */
    Awake, Asleep, Revived,
    /** A kinematic instance of the solver's own. */
    Kinematic,
    // The kinds below are stand-ins, which the solver has only while something is near.
    /** Copies a body of Ammo's. */
    Follower,
    /** Static: stored and free to move here; stored or asleep, and to move elsewhere; frozen or disabled. */
    Revivable, Foreign, Fixed
}

export function canBeAimed(holding: Holding): boolean {
    return holding === Holding.Kinematic || holding === Holding.Follower;
}

export function isDynamic(holding: Holding): boolean {
    return holding >= Holding.Awake && holding <= Holding.Revived;
}

function isMoving(holding: Holding): boolean {
    return holding === Holding.Awake || holding === Holding.Revived;
}

const enum HoldingField { Holding, Material, Shape, Stride }

/** The account of which instances have bodies in a solver, as of the last commands and the last report. */
export class Holdings {
    dynamicCount = 0;
    movingCount = 0;
    private readonly records = new SlotRecords(HoldingField.Stride);

    constructor(private readonly materials: Materials, private readonly shapes: ShapeRegistry) {}

    of(slot: Slot): Holding {
        const at = this.records.find(slot);
        return at < 0 ? Holding.None : this.records.data[at + HoldingField.Holding];
    }

    materialOf(slot: Slot): PoolMaterial {
        return this.materials.withId(this.records.data[this.records.find(slot) + HoldingField.Material]);
    }

    /** Takes over a reference to the material, and one to the shape. */
    add(slot: Slot, holding: Holding, material: PoolMaterial, shape: number): void {
        this.delete(slot);
        const at = this.records.obtain(slot), { data } = this.records;
        data[at + HoldingField.Material] = material.id;
        data[at + HoldingField.Shape] = shape;
        this.change(slot, holding);
    }

    change(slot: Slot, to: Holding): void {
        const at = this.records.find(slot), { data } = this.records, from = data[at + HoldingField.Holding];
        const started = Number(isMoving(to)) - Number(isMoving(from));
        data[at + HoldingField.Holding] = to;
        this.dynamicCount += Number(isDynamic(to)) - Number(isDynamic(from));
        this.movingCount += started;
        if (started !== 0) this.materials.countMoving(this.materialOf(slot), started);
    }

    /** Call once the body is gone, or the commands remove it. */
    delete(slot: Slot): void {
        const at = this.records.find(slot);
        if (at < 0) return;
        this.change(slot, Holding.None);
        this.materials.release(this.materialOf(slot));
        this.shapes.release(this.records.data[at + HoldingField.Shape]);
        this.records.delete(slot);
    }
}
