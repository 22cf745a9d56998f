import { withRoom } from '../../core/arrays';
import type { Frustums } from '../../engine/frustums';
import { View } from '../../engine/frustums';
import { Agent } from '../sim/layout';
import type { FlockBatch } from './flock-batch';

/**
 * Deals agents out to the batches of their levels. In each, those that a camera sees come first, and the rest follow
 * for the sake of their shadows.
 *
 * An agent's bucket is its level if it is seen, the count of levels more if it is not, and twice that count if it is
 * too far away to be drawn. So among several cameras the least bucket wins: the finest level of those that see it.
 */
export class LevelSorter {
    /** The distance from the camera at which each level ends. */
    limits: readonly number[] = [Infinity];
    /** No agent is drawn further than this from its position. */
    radius = 0.5;
    /** The rows are in the order of the grid's cells, so they come in runs. Each is a bucket, and the row after it. */
    private runs = new Int32Array(0);
    private readonly counts: Int32Array;
    private readonly cursors: Int32Array;
    private readonly targets: Float32Array[] = [];

    constructor(private readonly batches: readonly FlockBatch[], private readonly frustums: Frustums) {
        this.counts = new Int32Array(batches.length * 2 + 1);
        this.cursors = new Int32Array(batches.length * 2);
    }

    /** Returns the bytes uploaded. */
    sort(rows: Float32Array, count: number): number {
        const { batches, counts, cursors, targets } = this, levels = batches.length;
        let runCount = 0, bytes = 0;
        counts.fill(0);
        for (let first = 0; first < count; runCount++) first = this.findRun(rows, first, count, runCount);
        for (let level = 0; level < levels; level++) {
            const batch = batches[level], unseen = level + levels;
            if (!batch.castsShadows) counts[unseen] = 0;
            targets[level] = targets[unseen] = batch.reserve(counts[level] + counts[unseen]);
            cursors[level] = 0;
            cursors[unseen] = counts[level] * Agent.Words;
        }
        this.distribute(rows, runCount);
        for (let i = 0; i < levels; i++) bytes += batches[i].upload(counts[i], counts[i] + counts[i + levels]);
        return bytes;
    }

    /** Finds one agent's bucket, and takes with it those after it that are nearer to it than any other bucket is. */
    private findRun(rows: Float32Array, first: number, count: number, run: number): number {
        const { limits, frustums: { views, count: viewCount } } = this, levels = limits.length;
        const x = rows[first * Agent.Words], y = rows[first * Agent.Words + 1], z = rows[first * Agent.Words + 2];
        let bucket = levels * 2, slack = Infinity, end = first + 1;
        for (let view = 0; view < viewCount * View.Words; view += View.Words) {
            const eye = view + View.Position;
            const distance = Math.sqrt((x - views[eye]) ** 2 + (y - views[eye + 1]) ** 2 + (z - views[eye + 2]) ** 2);
            let depth = Infinity, level = 0;
            for (let at = view; at < eye; at += 4) {
                depth = Math.min(depth, views[at] * x + views[at + 1] * y + views[at + 2] * z + views[at + 3]);
            }
            for (let i = 0; i < levels; i++) {
                if (distance >= limits[i]) level++;
                slack = Math.min(slack, Math.abs(distance - limits[i]));
            }
            slack = Math.min(slack, Math.abs(depth + this.radius));
            if (level < levels) bucket = Math.min(bucket, depth + this.radius >= 0 ? level : level + levels);
        }
        for (let row = end * Agent.Words; end < count; end++, row += Agent.Words) {
            if (!((rows[row] - x) ** 2 + (rows[row + 1] - y) ** 2 + (rows[row + 2] - z) ** 2 < slack * slack)) break;
        }
        this.runs = withRoom(this.runs, run + 1, 2);
        this.runs[run * 2] = bucket;
        this.runs[run * 2 + 1] = end;
        this.counts[bucket] += end - first;
        return end;
    }

    private distribute(rows: Float32Array, runCount: number): void {
        const { runs, counts, cursors, targets } = this;
        for (let run = 0, first = 0; run < runCount; first = runs[run++ * 2 + 1]) {
            const bucket = runs[run * 2], end = runs[run * 2 + 1] * Agent.Words;
            if (bucket === cursors.length || counts[bucket] === 0) continue;
            cursors[bucket] = copyRows(rows, first * Agent.Words, end, targets[bucket], cursors[bucket]);
        }
    }
}

/** Returns the end of what it wrote. `set` would need a new view of the source for each run. */
function copyRows(source: Float32Array, from: number, end: number, target: Float32Array, to: number): number {
    for (; from < end; from += 4, to += 4) {
        target[to] = source[from];
        target[to + 1] = source[from + 1];
        target[to + 2] = source[from + 2];
        target[to + 3] = source[from + 3];
    }
    return to;
}
