import { ZERO, load, save, vector } from '../../../core/vector';
import type { Shape } from '../../../geometry/shape';
import { Pool } from '../../../instances/data/pool';
import type { Settings } from '../../../instances/data/settings';
import { BodyMode } from '../../../instances/data/states';
import { InstanceTable } from '../../../instances/data/table';
import type { Request } from '../../worker/protocol';
import { Change, Command } from '../../worker/protocol';
import type { AmmoBodies } from '../bodies';

const HOST = { getPosition: vector };

const force = vector();
const torque = vector();

/** A worker's copy of the rows and pools that have bodies in it, kept up by the main thread's requests. */
export class Replica {
    readonly table = new InstanceTable();
    private readonly shapesById = new Map<number, Shape | readonly Shape[]>();
    private readonly pools = new Map<number, Pool>();

    readonly shapeOf = (id: number): Shape => this.shapesById.get(id) as Shape;

    takeDefinitions({ shapes: shapeUpdates, pools, impactPools }: Request): void {
        for (const [id, shapes] of shapeUpdates) {
            if (shapes) this.shapesById.set(id, shapes);
            else this.shapesById.delete(id);
        }
        for (const { id, settings, shapes } of pools) {
            if (settings) this.definePool(id, settings as Settings, this.shapesById.get(shapes)!);
            else this.pools.delete(id);
        }
        for (const [id, pool] of this.pools) pool.wantsImpacts = impactPools.includes(id);
    }

    runCommands(commands: Float64Array, bodies: AmmoBodies): void {
        const { table } = this;
        for (let at = 0; at < commands.length; at += Command.Stride) {
            const slot = commands[at], changes = commands[at + Command.Changes], mode = commands[at + Command.Mode];
            table.reserve(slot);
            if (changes & Change.Remove && table.body[slot] !== BodyMode.None) bodies.setMode(slot, BodyMode.None);
            table.body[slot] = mode;
            if (mode === BodyMode.None) {
                // Or the row would keep the shapes of a pool that has gone, until its slot had a body here again.
                table.pool[slot] = null!;
                continue;
            }
            this.copyRow(commands, at, changes);
            if (changes & Change.Mode) bodies.setMode(slot, mode);
            else if (changes & Change.Properties) bodies.refresh(slot);
            if (changes & Change.Pose) bodies.teleport(slot, commands[at + Command.Lead]);
            if (changes & Change.Push) bodies.push(slot);
            if (changes & Change.Sleep) bodies.sleep(slot);
        }
    }

    /** Bullet forgets forces after each step. */
    applyForces(commands: Float64Array, bodies: AmmoBodies): void {
        for (let at = 0; at < commands.length; at += Command.Stride) {
            if ((commands[at + Command.Changes] & Change.Force) === 0) continue;
            load(force, commands, at + Command.Force);
            bodies.applyForce(commands[at], force, load(torque, commands, at + Command.Torque));
        }
    }

    private definePool(id: number, settings: Settings, shapes: Shape | readonly Shape[]): void {
        const pool = this.pools.get(id) ?? new Pool(settings, HOST, null);
        Object.assign(pool, { settings }, 'kind' in shapes ? { shape: shapes } : { pieces: shapes });
        this.pools.set(id, pool);
    }

    private copyRow(commands: Float64Array, at: number, changes: number): void {
        const { table } = this, slot = commands[at];
        const take = (column: Float32Array, field: Command, size: number): void => {
            for (let k = 0; k < size; k++) column[slot * size + k] = commands[at + field + k];
        };
        table.pool[slot] = this.pools.get(commands[at + Command.Pool])!;
        table.piece[slot] = commands[at + Command.Piece];
        table.flags[slot] = commands[at + Command.Flags];
        table.state[slot] = commands[at + Command.State];
        take(table.scale, Command.Scale, 3);
        // The main thread's poses trail the bodies, so they count only when they are the point of the command.
        if (changes & (Change.Mode | Change.Pose | Change.Sleep)) {
            take(table.position, Command.Position, 3);
            take(table.rotation, Command.Rotation, 4);
        }
        if (changes !== Change.Properties) {
            take(table.linearVelocity, Command.Linear, 3);
            take(table.angularVelocity, Command.Angular, 3);
        }
        if ((changes & (Change.Hold | Change.Push | Change.Mode)) === Change.Hold) {
            save(table.linearVelocity, slot * 3, ZERO);
            save(table.angularVelocity, slot * 3, ZERO);
        }
    }
}
