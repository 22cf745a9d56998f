import { Bounds } from '../../core/bounds';
import type { Slot } from '../../core/handles';
import { load, scale, vector } from '../../core/vector';
import type { SimulationGroup } from '../../instances/data/group';
import type { Zone } from '../../instances/data/spatial-index';
import type { World } from '../../instances/data/world';
import type { CommandWriter } from './command-writer';
import { wantedHolding } from './describe-instance';
import { Holding } from './holdings';
import type { InstanceBodies } from './instance-bodies';
import { Change } from './instance-bodies';
import { Header, Op, RegionRow } from './layout';

/** Instances that may come to rest between two steps, beyond one for each moving body, and be sent one by one. */
const MAX_SENT_UNASKED = 64;

const center = vector();
const path = vector();
const region = new Bounds();

/** Chooses the instances that a solver needs as obstacles: those in the regions that its moving bodies have entered. */
export class StandIns {
    private readonly found: Slot[] = [];
    private sentUnasked = 0;
    /** Whether a live region may have an instance that the solver has not been sent. */
    private isOutdated = false;

    constructor(
        private readonly world: World, private readonly group: SimulationGroup, private readonly bodies: InstanceBodies,
        private readonly zones: Zone
    ) {}

    /** An instance has come to rest, perhaps where the solver has already asked. */
    noteResting(slot: Slot): void {
        const { bodies } = this, { movingCount } = bodies.holdings;
        if (bodies.holdings.of(slot) !== Holding.None) bodies.note(slot, Change.None);
        else if (movingCount === 0 || ++this.sentUnasked > movingCount + MAX_SENT_UNASKED) this.isOutdated = true;
        else bodies.note(slot, Change.None);
    }

    /** Call before each batch of steps. If instances have gone unsent, the solver is to ask for its regions again. */
    writeCommands(commands: CommandWriter): void {
        if (this.isOutdated) commands.add(Op.ForgetRegions, 0, Header.Words);
        this.isOutdated = false;
        this.sentUnasked = 0;
    }

    /** Returns whether the regions have any instance that the solver lacks. */
    answer(rows: Float32Array): boolean {
        const { index } = this.world;
        if (rows.length === 0 || !index.hasAny(this.zones)) return false;
        for (let at = 0; at < rows.length; at += RegionRow.Words) {
            region.clear().addSphere(load(center, rows, at + RegionRow.Center), rows[at + RegionRow.Half]);
            index.searchBox(this.zones, region, this.collect);
        }
        return this.noteFound();
    }

    /** For a body that would be on its way for some seconds before the answers to its own requests came. */
    surround(slot: Slot, seconds: number): void {
        const { table, index } = this.world;
        load(center, table.position, slot * 3);
        scale(path, load(path, table.linearVelocity, slot * 3), seconds);
        index.searchPath(this.zones, center, path, table.radius[slot] * 1.5, this.collectOnPath);
        this.noteFound();
    }

    /** Goes by slot, since the index's order depends on when it has been searched. Returns whether any were found. */
    private noteFound(): boolean {
        const { found, bodies } = this, anyFound = found.length > 0;
        found.sort((a, b) => b - a);
        while (found.length > 0) bodies.note(found.pop()!, Change.None);
        return anyFound;
    }

    private readonly collect = (slot: Slot): boolean => {
        const isLacking = this.bodies.holdings.of(slot) === Holding.None;
        if (isLacking && wantedHolding(this.world, this.group, slot, false) !== Holding.None) this.found.push(slot);
        return true;
    };

    /** Returns the fraction of the path that is still of interest: all of it. */
    private readonly collectOnPath = (slot: Slot): number => Number(this.collect(slot));
}
