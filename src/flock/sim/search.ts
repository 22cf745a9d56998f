import { SIZE_SEQUENCE, variationOf } from './variation';
import type { Vector } from '../../core/vector';
import type { Agents } from './agents';
import { cellOf, keyOf, sliceOf } from './grid';
import { Field } from './layout';
import type { Pace } from '../runners/pace';
import { NO_AGENT } from './roster';
import type { FlockSettings } from './settings';
import { Triple } from './triple';

/** A ray is searched in pieces of this many cells. */
const PIECE = 3;

const origin = new Triple(), span = new Triple(), offset = new Triple(), middle = new Triple();
const corners = new Float64Array(6);

/** Finds agents by place, in the grid that steering uses. An agent is a sphere where it is shown. */
export class Search {
    /** After `findNearest`, the distance; after `raycast`, the fraction of the way. */
    best = 0.5;
    private bestSlot = NO_AGENT;
    private radius = 0.5;
    private found: number[] = [];

    constructor(private readonly agents: Agents, private readonly pace: Pace, public settings: FlockSettings) {}

    radiusOf(slot: number): number {
        const { size, sizeVariation } = this.settings;
        return size / 2 * (1 + sizeVariation * variationOf(slot, SIZE_SEQUENCE));
    }

    /** The ids of the agents that reach into a sphere. */
    overlapSphere({ x, y, z }: Vector, radius: number): number[] {
        const found: number[] = this.found = [];
        this.radius = radius;
        this.visitGrid(origin.set(x, y, z), radius + this.settings.size, this.testOverlap);
        this.visitStrays(this.testOverlap);
        return found;
    }

    /** The id of the agent whose centre is nearest. */
    findNearest({ x, y, z }: Vector, maxDistance: number): number | null {
        origin.set(x, y, z);
        this.begin(maxDistance);
        this.visitStrays(this.testDistance);
        let reach = 1 / this.agents.snapshot.grid.inverse;
        while (!this.visitGrid(origin, Math.min(reach, this.best), this.testDistance) && reach < this.best) reach *= 2;
        return this.bestId;
    }

    /** The id of the first agent that a segment enters. */
    raycast(start: Vector, end: Vector): number | null {
        origin.set(start.x, start.y, start.z);
        const length = span.set(end.x, end.y, end.z).add(origin, -1).length(), { size } = this.settings;
        this.begin(1);
        this.visitStrays(this.testRay);

        const { count, snapshot: { grid } } = this.agents;
        this.clipRay(size + this.slack);
        const first = corners[0], last = corners[1];
        // A ray through a sparse flock takes longer pieces, so that it never costs more than testing every agent.
        const step = Math.max(PIECE / grid.inverse / length, (last - first) * 64 / (count + 1), 1e-9);
        for (let from = first; from <= Math.min(last, this.best); from += step) {
            middle.copy(origin).add(span, from + step / 2);
            if (this.visitGrid(middle, length * step / 2 + size, this.testRay)) break;
        }
        return this.bestId;
    }

    private get bestId(): number | null {
        return this.bestSlot === NO_AGENT ? null : this.agents.roster.idOf(this.bestSlot);
    }

    /** How far an agent may be shown from its place in the grid. */
    private get slack(): number {
        return this.agents.topSpeed * this.pace.lag * 1.001;
    }

    private begin(limit: number): void {
        this.best = limit;
        this.bestSlot = NO_AGENT;
    }

    /** Leaves in `corners` the fractions between which the ray is within `margin` of the grid's box. */
    private clipRay(margin: number): void {
        const { box } = this.agents.snapshot.grid;
        corners[0] = 0;
        corners[1] = 1;
        for (let axis = 0; axis < 3; axis++) {
            const from = along(origin, axis), size = along(span, axis) || 1e-30;
            const a = (box[axis] - margin - from) / size, b = (box[axis + 4] + margin - from) / size;
            corners[0] = Math.max(corners[0], Math.min(a, b));
            corners[1] = Math.min(corners[1], Math.max(a, b));
        }
    }

    private visitStrays(test: (row: number) => void): void {
        const { agents, agents: { strays, roster } } = this;
        for (let i = 0; i < strays.length; i++) {
            if (roster.isAlive(strays[i])) test(agents.rowOf(strays[i]));
        }
    }

    /** Tests, once each, the agents in the cells of a cube, except strays. Returns whether that was all of them. */
    private visitGrid(center: Triple, reach: number, test: (row: number) => void): boolean {
        const { grid, count } = this.agents.snapshot;
        for (let axis = 0; axis < 3; axis++) {
            const indexOf = axis === 0 ? sliceOf : cellOf;
            corners[axis] = indexOf(grid, Math.max(along(center, axis) - reach - this.slack, grid.box[axis]));
            corners[axis + 3] = indexOf(grid, Math.min(along(center, axis) + reach + this.slack, grid.box[axis + 4]));
            if (corners[axis] > corners[axis + 3]) return false;
        }
        const width = corners[3] - corners[0] + 1, runs = (corners[4] - corners[1] + 1) * (corners[5] - corners[2] + 1);
        if (runs > count || width > grid.mask || this.holdsBox(center, reach)) {
            for (let row = 0; row < count * Field.Size; row += Field.Size) {
                if (!this.agents.isStray(this.slotAt(row))) test(row);
            }
            return true;
        }
        for (let z = corners[2]; z <= corners[5]; z++) {
            for (let y = corners[1]; y <= corners[4]; y++) this.visitRun(corners[0] | 0, y | 0, z | 0, width | 0, test);
        }
        return false;
    }

    private holdsBox(center: Triple, reach: number): boolean {
        const { box } = this.agents.snapshot.grid;
        for (let axis = 0; axis < 3; axis++) {
            if (along(center, axis) - reach > box[axis] || along(center, axis) + reach < box[axis + 4]) return false;
        }
        return true;
    }

    private visitRun(x: number, y: number, z: number, width: number, test: (row: number) => void): void {
        const { agents } = this, { grid, cells, rows, count } = agents.snapshot, size = grid.mask + 1;
        // Twice if the run passes the end of the table.
        for (let key = keyOf(grid, x, y, z), endKey = key + width; endKey > 0; key = 0, endKey -= size) {
            const end = Math.min(cells[Math.min(endKey, size)], count) * Field.Size;
            for (let row = cells[key] * Field.Size; row < end; row += Field.Size) {
                // An entry may also hold the agents of distant cells, which another run would find again.
                const belongs = cellOf(grid, rows[row + 1]) === y && cellOf(grid, rows[row + 2]) === z;
                if (belongs && !agents.isStray(this.slotAt(row))) test(row);
            }
        }
    }

    private slotAt(row: number): number {
        return this.agents.snapshot.rows[row + Field.Slot] | 0;
    }

    private offsetTo(row: number): Triple {
        const { rows } = this.agents.snapshot;
        return offset.load(rows, row).addAt(rows, row + Field.Velocity, -rows[row + Field.Glide] * this.pace.lag)
            .add(origin, -1);
    }

    private readonly testOverlap = (row: number): void => {
        const slot = this.slotAt(row), reach = this.radius + this.radiusOf(slot);
        if (this.offsetTo(row).dot(offset) <= reach * reach) this.found.push(this.agents.roster.idOf(slot));
    };

    private readonly testDistance = (row: number): void => {
        const distance = Math.sqrt(this.offsetTo(row).dot(offset));
        if (distance > this.best) return;
        this.best = distance;
        this.bestSlot = this.slotAt(row);
    };

    /** Like the engine's ray, it passes out of an agent that it starts inside. */
    private readonly testRay = (row: number): void => {
        const slot = this.slotAt(row), radius = this.radiusOf(slot), length2 = span.dot(span);
        const nearest = this.offsetTo(row).dot(span) / length2, miss2 = offset.add(span, -nearest).dot(offset);
        if (!(miss2 <= radius * radius)) return;
        const fraction = nearest - Math.sqrt((radius * radius - miss2) / length2);
        if (fraction < 0 || fraction > this.best) return;
        this.best = fraction;
        this.bestSlot = slot;
    };
}

function along(v: Triple, axis: number): number {
    return axis === 0 ? v.x : axis === 1 ? v.y : v.z;
}
