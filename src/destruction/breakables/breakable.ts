import { Vec3 } from 'playcanvas';
import type { Handle } from '../../core/handles';
import type { ClaimedId } from '../../core/id-registry';
import type { Vector } from '../../core/vector';
import { copy, multiply, vector } from '../../core/vector';
import { UNIT_BOX } from '../../geometry/shape';
import { Solid } from '../../geometry/solid';
import type { Collider } from '../../instances/data/colliders';
import { WHITE } from '../../instances/data/table';
import { BakedTransform } from '../assets/baked-transform';
import type { BreakableAssets } from '../assets/breakable-assets';
import type { LootEntry, PropConfig } from '../profiles/config';
import type { Structure } from '../structures/structure';
import type { DamageEvent, DamageInput, DamageResult } from './damage';
import type { DebrisGroup } from './debris';
import { Health } from './health';
import type { LootPick } from './loot';
import { LootStream } from './loot';

/** How an unbroken breakable moves, in world space. */
export interface HostMotion {
    /** Kilograms. 0 if physics does not move the breakable. */
    readonly mass: number;
    /** The velocity of `pivot`, and the angular velocity about it. */
    readonly linearVelocity: Vector;
    readonly angularVelocity: Vector;
    readonly pivot: Vector;
}

/** Damage whose gameplay has been resolved, and that has yet to be shown. */
export interface DamageOutcome {
    readonly breakable: Breakable;
    readonly input: DamageInput;
    readonly result: DamageResult;
    /** Null if the damage was ignored. */
    readonly event: DamageEvent | null;
    readonly hasChangedState: boolean;
    /** For a structure: how to show what it has lost, the kilograms that came loose, and what fell with it. */
    readonly show?: () => void;
    readonly brokenMass?: number;
    readonly others?: readonly DamageOutcome[];
}

/**
 * What represents a breakable in the scene until it breaks: the host places it, draws it, collides for it and tells
 * the game about it. One host serves all the breakables of its kind, `T`.
 */
export interface BreakableHost<T extends Breakable = Breakable> {
    /** Takes in the settings that the game has changed. */
    refreshConfig(breakable: T): void;
    /** Brings `transform` and `box` up to date, and returns whether they have changed. */
    syncTransform(breakable: T): boolean;
    /** Whether damage has to wait for a model or a fracture. */
    mustWait(breakable: T): boolean;
    /** The gameplay half of damage that takes pieces from it. Null if it breaks whole. */
    damageParts?(breakable: T, input: DamageInput): DamageOutcome | null;
    /** Whether a collider is the breakable's own. */
    owns?(breakable: T, collider: Collider): boolean;
    /** Called before health is lost. Before lethal damage it is the last chance to replace `assets`. */
    beforeDamage?(breakable: T, isLethal: boolean): void;
    motionOf(breakable: T): HostMotion;
    /** Gives the impulse of some damage to a breakable that has survived it. */
    push(breakable: T, input: DamageInput): void;
    /** Makes what is drawn and what collides agree with `health.state`. */
    showState(breakable: T): void;
    /** Puts a decal on the surface nearest to a point in world space. */
    addDecal?(breakable: T, point: Vec3): void;
    /** Queues the creation of the loot, and the `loot` event, on the dispatcher. */
    dropLoot(breakable: T, picks: LootPick<Partial<LootEntry>>[]): void;
    /** Shows the breakable whole and at rest again, once a reset has restored its health. */
    restore?(breakable: T): void;
    /** Calls the game's listeners. */
    fire(breakable: T, event: string, args: unknown[]): void;
}

const boxCenter = new Vec3();
const boxHalf = vector();

/** Something that has health and breaks when that runs out. Each kind of host extends it with data of its own. */
export class Breakable {
    /** Unique in the app, and the same from one run of a level to the next. */
    readonly id: string;
    /** Only an instance has these two. */
    readonly handle?: Handle;
    userValue?: unknown;
    /** That of its debris, packed. */
    color = WHITE;
    readonly health: Health;
    readonly loot: LootStream;
    /** The host sets these three, and keeps them up to date. */
    assets!: BreakableAssets;
    readonly transform = new BakedTransform();
    /** An oriented box around the model, in world space. */
    readonly box = new Solid();
    /** The pieces of the last break. Null before it, and after a reset. */
    debris: DebrisGroup | null = null;
    /** A partial breakable's pieces. Null until something needs them. */
    structure: Structure | null = null;
    /** Its last harmful impact, and the simulation time until which only a harder one counts. */
    readonly impact = { speed: 0, endsAt: 0 };
    /** Whether the game has it enabled. */
    isActive = false;
    /** Whether it has been removed from the app for good, which breaking does not do. */
    isRemoved = false;

    /** @param serial - Counts the app's breakables in the order of creation. It seeds loot and debris. */
    constructor(
        readonly host: BreakableHost, readonly identity: ClaimedId, readonly serial: number, public config: PropConfig
    ) {
        this.id = identity.id;
        this.health = new Health(config);
        this.loot = new LootStream(serial);
    }
}

/** Sets the box from the model and the transform. */
export function fitBox({ box, transform, assets }: Breakable): void {
    const { position, rotation, scale } = transform;
    const modelBox = assets.model.value.box;
    copy(boxCenter, modelBox.center).mul(scale);
    rotation.transformVector(boxCenter, boxCenter).add(position);
    multiply(boxHalf, modelBox.half, scale);
    box.setShape(UNIT_BOX, boxHalf).setPose(boxCenter, rotation);
}

/** A breakable stands while it is enabled and not destroyed. Only then can it be found by place, or damaged. */
export function isStanding({ isActive, health }: Breakable): boolean {
    return isActive && health.state !== 'destroyed';
}

/** Whether it can be hit: it stands, or islands of it are left. */
export function isSolid(breakable: Breakable): boolean {
    return isStanding(breakable) || (breakable.isActive && !!breakable.structure?.islands.size);
}
