import type { Entity } from 'playcanvas';
import type { Handle, Slot } from '../../../core/handles';
import type { ClaimedId } from '../../../core/id-registry';
import type { Vector } from '../../../core/vector';
import type { Model } from '../../../engine/model';
import type { Contact } from '../../../instances/data/contacts';
import type { Pool } from '../../../instances/data/pool';
import type { Settings } from '../../../instances/data/settings';
import type { BreakableHost } from '../../breakables/breakable';
import { Breakable } from '../../breakables/breakable';
import type { DebrisGroup } from '../../breakables/debris';
import { Health } from '../../breakables/health';
import { LootStream } from '../../breakables/loot';
import type { PropConfig } from '../../profiles/config';
import type { Prop, PropOwner, PropRegistry } from '../entity/prop';
import type { SizedAssets } from './sized-assets';

/** The script that makes an actor's instances breakable. */
export interface PoolOwner extends PropOwner {
    /** Null while the actor is not running. Its model is null while that loads. */
    readonly actor: { readonly pool: Pool; readonly model: Model | null } | null;
}

/** What the breakable instances of one actor share. It is plain data. */
export class BreakablePool {
    readonly entity: Entity;
    readonly identity: ClaimedId;
    /** That of an instance which has not been hit. */
    readonly health: Health;
    /** One stream for all, so that the loot follows the order of the breaks, and not the handles. */
    readonly loot: LootStream;
    /** The instances that something has hit. The others cost nothing. */
    readonly hit = new Map<Slot, BreakableInstance>();
    /** The groups of debris that have come from it, each with the scale of its instance. */
    readonly debrisScales = new WeakMap<DebrisGroup, Vector>();
    /** The actor's, as of the last `syncPool`. */
    pool: Pool | null = null;
    model: Model | null = null;
    assets: SizedAssets | null = null;
    /** The contents of the JSON profile when `config` was read. */
    profileData: unknown;
    /** Which loads had finished when `assets` was made. Null once all have. */
    progress: string | null = null;
    /** Kilograms: no instance that it has had with these settings of the actor's was lighter. */
    leastMass = Infinity;
    settings: Settings | null = null;
    hitCount = 0;
    isActive = false;
    isRemoved = false;

    constructor(readonly registry: BreakablePools, readonly owner: PoolOwner, public config: PropConfig) {
        const { breakables } = registry.props;
        this.entity = owner.script.entity;
        this.identity = breakables.ids.claim(this.entity.path || this.entity.name);
        this.health = new Health(config);
        this.loot = new LootStream(breakables.nextSerial++);
    }
}

/** An instance as a breakable, from when something first hits it until it is removed. */
export class BreakableInstance extends Breakable {
    override readonly loot: LootStream;

    constructor(
        readonly kind: BreakablePool, readonly slot: Slot, override readonly handle: Handle, host: BreakableHost
    ) {
        super(host, kind.identity, ~kind.hitCount++, kind.config);
        this.loot = kind.loot;
    }

    get owner(): PoolOwner {
        return this.kind.owner;
    }
}

/** What has stopped an instance's fall. */
export interface InstanceLanding {
    /** Metres a second, downward. */
    readonly speed: number;
    readonly point: Vector;
    /** A prop, or a breakable instance. Null for all else. */
    readonly target: Prop | Handle | null;
}

/** The breakable pools of one app. It is plain data. */
export class BreakablePools {
    /** Few, and walked in each frame. */
    readonly all: BreakablePool[] = [];
    /** The landings whose damage has yet to be dealt: for each instance, the hardest. */
    readonly landings = new Map<Handle, InstanceLanding>();

    /** @param noteImpact - Hears of the hard contacts of a pool's instances, during the step. */
    constructor(readonly props: PropRegistry, readonly noteImpact: (kind: BreakablePool, contact: Contact) => void) {}
}
