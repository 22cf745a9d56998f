import { AWAKE_FRAMES } from './constants.mjs';

/** Milliseconds that `work` takes. */
export function time(work) {
    const start = performance.now();
    work();
    return performance.now() - start;
}

/**
 * Microseconds for one call of each of `works`, which are too short to time alone. They take turns in
 * short batches, so that a slow spell falls on all alike. Each figure is a median, taken after a warm-up.
 */
export function timeInTurns(works, callsInBatch, turns) {
    const takeTurn = () => works.map(work => time(() => repeat(callsInBatch, work)));
    repeat(turns, takeTurn);
    const times = Array.from({ length: turns }, takeTurn);
    return works.map((_, i) => median(times.map(turn => turn[i])) * 1000 / callsInBatch);
}

export function frameFigures(frames) {
    return {
        meanFrameMs: mean(frames),
        awakeFrameMs: mean(frames.slice(0, AWAKE_FRAMES)),
        p95FrameMs: percentile(frames, 0.95),
        worstFrameMs: Math.max(...frames)
    };
}

export function repeat(count, work) {
    for (let i = 0; i < count; i++) {
        work(i);
    }
}

export function mean(values) {
    return values.reduce((sum, value) => sum + value, 0) / values.length;
}

export function median(values) {
    const sorted = values.toSorted((a, b) => a - b);
    return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/** The least of the values that `share` of them do not exceed. */
export function percentile(values, share) {
    return values.toSorted((a, b) => a - b)[Math.ceil(share * values.length) - 1];
}
