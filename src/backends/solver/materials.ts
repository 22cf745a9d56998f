import { IdPool } from '../../core/id-pool';
import type { Vector } from '../../core/vector';
import { save } from '../../core/vector';
import type { AutoStopSettings } from '../../instances/data/policies';
import type { Pool } from '../../instances/data/pool';
import type { Settings } from '../../instances/data/settings';
import { needsSleep, stopsAtRest } from '../../instances/state/rest';
import type { CommandWriter } from './command-writer';
import { Header, MaterialRow, Op, Rank, StopKind } from './layout';

/** A pool that has bodies in the solver. */
export interface PoolMaterial {
    readonly id: number;
    readonly pool: Pool;
    /** The row as the solver has it. */
    readonly sent: Int32Array;
    isStale: boolean;
    bodies: number;
    /** Those of them that are dynamic and awake. */
    moving: number;
}

type Surface = Pick<Settings, 'friction' | 'rollingFriction' | 'restitution'>;

/** The rate of decay that stands for a damping of 1, which stops a body dead. */
const MAX_DRAG = 1e9;

const row = new Float32Array(MaterialRow.Words);
const rowWords = new Int32Array(row.buffer);

/** The materials that one solver has: one for each pool with a body there, and one for each of the game's colliders. */
export class Materials {
    /** Those that have a moving body. */
    readonly moving = new Set<PoolMaterial>();
    /** Those whose pools may have changed, and those that have been without bodies, since the last commands. */
    private readonly stale: PoolMaterial[] = [];
    private readonly unused: PoolMaterial[] = [];
    private readonly ids = new IdPool();
    private readonly byPool = new Map<Pool, PoolMaterial>();
    private readonly byId: (PoolMaterial | null)[] = [];

    constructor(private readonly commands: CommandWriter) {}

    withId(id: number): PoolMaterial {
        return this.byId[id]!;
    }

    /** Counts one more body of the pool. */
    acquire(pool: Pool): PoolMaterial {
        let material = this.byPool.get(pool);
        if (!material) {
            const sent = new Int32Array(MaterialRow.Words);
            material = { id: this.ids.take(), pool, sent, isStale: false, bodies: 0, moving: 0 };
            this.byPool.set(pool, this.byId[material.id] = material);
            this.update(material);
        }
        material.bodies++;
        return material;
    }

    release(material: PoolMaterial): void {
        if (--material.bodies === 0) this.unused.push(material);
    }

    /** @param change - 1 if one of its bodies has started to move, and -1 if one has stopped. */
    countMoving(material: PoolMaterial, change: number): void {
        if (material.moving === 0) this.moving.add(material);
        material.moving += change;
        if (material.moving === 0) this.moving.delete(material);
    }

    markStale(pool: Pool): void {
        const material = this.byPool.get(pool);
        if (!material || material.isStale) return;
        material.isStale = true;
        this.stale.push(material);
    }

    /** Sends the settings that have changed. */
    updatePools(): void {
        while (this.stale.length > 0) this.update(this.stale.pop()!);
    }

    /** Drops the materials of the pools that have no bodies left. Call it after `updatePools`. */
    dropUnused(): void {
        while (this.unused.length > 0) {
            const material = this.unused.pop()!;
            if (material.bodies > 0 || !this.byPool.delete(material.pool)) continue;
            this.byId[material.id] = null;
            this.drop(material.id);
        }
    }

    /** Returns the number of a new material for a collider. */
    defineSurface(surface: Surface): number {
        const id = this.ids.take();
        writeSurface(surface);
        this.commands.define(Op.DefineMaterial, id, rowWords);
        return id;
    }

    drop(id: number): void {
        this.ids.give(id);
        this.commands.add(Op.DropMaterial, id, Header.Words);
    }

    private update(material: PoolMaterial): void {
        const { id, pool, sent } = material;
        material.isStale = false;
        writePool(pool);
        let isSame = true;
        for (let i = 0; i < sent.length; i++) isSame &&= sent[i] === rowWords[i];
        if (isSame) return;
        sent.set(rowWords);
        this.commands.define(Op.DefineMaterial, id, rowWords);
    }
}

function writeSurface({ friction, rollingFriction, restitution }: Surface): void {
    row.fill(0);
    row[MaterialRow.Friction] = friction;
    row[MaterialRow.RollingFriction] = rollingFriction;
    row[MaterialRow.Restitution] = restitution;
    row[MaterialRow.ImpactThreshold] = Infinity;
}

function writePool({ settings, impactThreshold, hurryDelay, origin, isBreakable, pieces }: Pool): void {
    writeSurface(settings);
    row[MaterialRow.ImpactThreshold] = impactThreshold;
    row[MaterialRow.LinearDrag] = dragOf(settings.linearDamping);
    row[MaterialRow.AngularDrag] = dragOf(settings.angularDamping);
    row[MaterialRow.ReviveSpeed] = settings.rubble.reviveSpeed;
    row[MaterialRow.IsSolid] = Number(settings.rubble.solid);
    row[MaterialRow.HurryDelay] = hurryDelay;
    row[MaterialRow.Rank] = isBreakable ? Rank.Breakable : pieces ? Rank.Debris : Rank.Ordinary;
    writeAutoStop(settings.autoStop);
    writeLimits(settings, origin);
}

/** Damping is the share of a velocity that is lost in a second. */
function dragOf(damping: number): number {
    return Math.min(-Math.log(1 - damping), MAX_DRAG);
}

function writeAutoStop(autoStop: AutoStopSettings): void {
    row[MaterialRow.StopKind] = stopKindOf(autoStop);
    row[MaterialRow.NeedsSleep] = Number(needsSleep(autoStop));
    row[MaterialRow.StopSpeed] = autoStop.linearSpeed;
    row[MaterialRow.StopSpin] = autoStop.angularSpeedDegrees * Math.PI / 180;
    row[MaterialRow.StopTime] = autoStop.minStoppedTime;
}

export function stopKindOf(autoStop: AutoStopSettings): StopKind {
    if (!stopsAtRest(autoStop)) return StopKind.None;
    return autoStop.action === 'store' ? StopKind.Revivable : StopKind.Fixed;
}

/** A limit whose action is 'none' is left out, or it would be reported in every step. */
function writeLimits({ safety, autoStop }: Settings, origin: Vector): void {
    const canBeLost = autoStop.action !== 'none', canBeKilled = safety.limitHeight && safety.killAction !== 'none';
    save(row, MaterialRow.Origin, origin);
    row[MaterialRow.MaxDistance] = canBeLost && safety.limitDistance ? safety.maxDistance : Infinity;
    row[MaterialRow.MaxFallTime] = canBeLost && safety.limitFallTime ? safety.maxFallTime : Infinity;
    row[MaterialRow.KillHeight] = canBeKilled ? safety.killHeight : -Infinity;
    row[MaterialRow.HasLimits] = Number(canBeKilled || safety.limitDistance || safety.limitFallTime);
}
