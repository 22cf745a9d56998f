import type { Vector } from '../../core/vector';
import { NO_AGENT } from './agent-ids';
import type { Agents } from './agents';
import { FastVector } from './fast-vector';
import { cellOf, keyOf, sliceOf } from './grid';
import { Agent } from './layout';
import type { FlockSettings } from './settings';
import type { StepClock } from './step-clock';
import { SIZE_SEQUENCE, variationOf } from './variation';

/** A ray is searched in pieces that are this many cells long. */
const CELLS_PER_PIECE = 3;

const origin = new FastVector(), span = new FastVector(), offset = new FastVector(), middle = new FastVector();
/** The least and the greatest cell of a search, by axis. Along X they are slices. */
const corners = new Float64Array(6);
const rayRange = new Float64Array(2);

/** Finds agents by position, in the grid that steering uses. An agent is a sphere at the place where it is drawn. */
export class AgentSearch {
    /** The best so far: the distance in `findNearest`, and the fraction of the segment in `raycast`. */
    private best = 0.5;
    private bestSlot = NO_AGENT;
    private radius = 0.5;
    private found: number[] = [];

    constructor(private readonly agents: Agents, private readonly clock: StepClock, public settings: FlockSettings) {}

    radiusOf(slot: number): number {
        const { size, sizeVariation } = this.settings;
        return size / 2 * (1 + sizeVariation * variationOf(slot, SIZE_SEQUENCE));
    }

    /** The ids of the agents that reach into a sphere. */
    overlapSphere({ x, y, z }: Vector, radius: number): number[] {
        const found: number[] = [];
        this.found = found;
        this.radius = radius;
        this.visitGrid(origin.set(x, y, z), radius + this.settings.size, this.testOverlap);
        this.visitUnsorted(this.testOverlap);
        return found;
    }

    /** The id of the agent whose centre is nearest. */
    findNearest({ x, y, z }: Vector, maxDistance: number): number | null {
        origin.set(x, y, z);
        this.begin(maxDistance);
        this.visitUnsorted(this.testDistance);
        let reach = 1 / this.agents.snapshot.grid.inverse;
        for (;;) {
            const testedAll = this.visitGrid(origin, Math.min(reach, this.best), this.testDistance);
            if (testedAll || !(reach < this.best)) return this.bestId;
            reach *= 2;
        }
    }

    /** The first agent that a segment enters, and the fraction of the segment at which it does. */
    raycast(start: Vector, end: Vector): { id: number; fraction: number } | null {
        origin.set(start.x, start.y, start.z);
        span.set(end.x, end.y, end.z).add(origin, -1);
        const length = span.length();
        const { size } = this.settings;
        this.begin(1);
        this.visitUnsorted(this.testRay);

        const { count, snapshot: { grid } } = this.agents;
        this.clipRay(rayRange, size + this.slack);
        const first = rayRange[0];
        const last = rayRange[1];
        // A ray through a sparse flock takes longer pieces, so that it never costs more than testing every agent.
        const step = Math.max(CELLS_PER_PIECE / grid.inverse / length, (last - first) * 64 / (count + 1), 1e-9);
        for (let from = first; from <= Math.min(last, this.best); from += step) {
            middle.copy(origin).add(span, from + step / 2);
            if (this.visitGrid(middle, length * step / 2 + size, this.testRay)) break;
        }
        const id = this.bestId;
        return id === null ? null : { id, fraction: this.best };
    }

    private get bestId(): number | null {
        return this.bestSlot === NO_AGENT ? null : this.agents.ids.idOf(this.bestSlot);
    }

    /** How far from its position in the grid an agent may be drawn. */
    private get slack(): number {
        return this.agents.topSpeed * this.clock.lag * 1.001;
    }

    private begin(limit: number): void {
        this.best = limit;
        this.bestSlot = NO_AGENT;
    }

    /** Sets `out` to the two fractions between which the ray is within `margin` of the grid's box. */
    private clipRay(out: Float64Array, margin: number): void {
        const { box } = this.agents.snapshot.grid;
        out[0] = 0;
        out[1] = 1;
        for (let axis = 0; axis < 3; axis++) {
            const from = along(origin, axis);
            const size = along(span, axis) || 1e-30;
            const a = (box[axis] - margin - from) / size;
            const b = (box[axis + 4] + margin - from) / size;
            out[0] = Math.max(out[0], Math.min(a, b));
            out[1] = Math.min(out[1], Math.max(a, b));
        }
    }

    private visitUnsorted(test: (row: number) => void): void {
        const { agents, agents: { unsorted, ids } } = this;
        for (let i = 0; i < unsorted.length; i++) {
            if (ids.isAlive(unsorted[i])) test(agents.rowOf(unsorted[i]));
        }
    }

    /** Tests, once each, the sorted agents in the cells that a cube touches. Returns whether it tested all of them. */
    private visitGrid(center: FastVector, reach: number, test: (row: number) => void): boolean {
        const { grid, count } = this.agents.snapshot;
        for (let axis = 0; axis < 3; axis++) {
            const indexOf = axis === 0 ? sliceOf : cellOf;
            corners[axis] = indexOf(grid, Math.max(along(center, axis) - reach - this.slack, grid.box[axis]));
            corners[axis + 3] = indexOf(grid, Math.min(along(center, axis) + reach + this.slack, grid.box[axis + 4]));
            if (corners[axis] > corners[axis + 3]) return false;
        }
        const width = corners[3] - corners[0] + 1;
        const runs = (corners[4] - corners[1] + 1) * (corners[5] - corners[2] + 1);
        if (runs > count || width > grid.mask || this.holdsBox(center, reach)) {
            for (let row = 0; row < count * Agent.Words; row += Agent.Words) {
                if (!this.agents.isUnsorted(this.slotAt(row))) test(row);
            }
            return true;
        }
        for (let z = corners[2]; z <= corners[5]; z++) {
            for (let y = corners[1]; y <= corners[4]; y++) this.visitRun(corners[0] | 0, y | 0, z | 0, width | 0, test);
        }
        return false;
    }

    private holdsBox(center: FastVector, reach: number): boolean {
        const { box } = this.agents.snapshot.grid;
        for (let axis = 0; axis < 3; axis++) {
            if (along(center, axis) - reach > box[axis] || along(center, axis) + reach < box[axis + 4]) return false;
        }
        return true;
    }

    private visitRun(x: number, y: number, z: number, width: number, test: (row: number) => void): void {
        const { agents } = this;
        const { grid, cells, rows, count } = agents.snapshot;
        const size = grid.mask + 1;
        // A run that passes the end of the table is visited in two parts.
        for (let key = keyOf(grid, x, y, z), endKey = key + width; endKey > 0; key = 0, endKey -= size) {
            const end = Math.min(cells[Math.min(endKey, size)], count) * Agent.Words;
            for (let row = cells[key] * Agent.Words; row < end; row += Agent.Words) {
                // An entry may also hold the agents of distant cells, which another run would find again.
                const belongs = cellOf(grid, rows[row + 1]) === y && cellOf(grid, rows[row + 2]) === z;
                if (belongs && !agents.isUnsorted(this.slotAt(row))) test(row);
            }
        }
    }

    private slotAt(row: number): number {
        return this.agents.snapshot.rows[row + Agent.Slot] | 0;
    }

    /** Sets `offset` to the vector from `origin` to where an agent is drawn, and returns it. */
    private offsetTo(row: number): FastVector {
        const { rows } = this.agents.snapshot;
        offset.load(rows, row);
        offset.addAt(rows, row + Agent.Velocity, -rows[row + Agent.MotionScale] * this.clock.lag);
        return offset.add(origin, -1);
    }

    private readonly testOverlap = (row: number): void => {
        const slot = this.slotAt(row);
        const reach = this.radius + this.radiusOf(slot);
        if (this.offsetTo(row).dot(offset) <= reach * reach) this.found.push(this.agents.ids.idOf(slot));
    };

    private readonly testDistance = (row: number): void => {
        const distance = Math.sqrt(this.offsetTo(row).dot(offset));
        if (distance > this.best) return;
        this.best = distance;
        this.bestSlot = this.slotAt(row);
    };

    /** Like the engine's ray, this ray passes out of an agent that it starts inside. */
    private readonly testRay = (row: number): void => {
        const slot = this.slotAt(row);
        const radius = this.radiusOf(slot);
        const length2 = span.dot(span);
        const nearest = this.offsetTo(row).dot(span) / length2;
        offset.add(span, -nearest);
        const miss2 = offset.dot(offset);
        if (!(miss2 <= radius * radius)) return;
        const fraction = nearest - Math.sqrt((radius * radius - miss2) / length2);
        if (fraction < 0 || fraction > this.best) return;
        this.best = fraction;
        this.bestSlot = slot;
    };
}

function along(v: FastVector, axis: number): number {
    return axis === 0 ? v.x : axis === 1 ? v.y : v.z;
}
