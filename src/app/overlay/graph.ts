import type { Runtime } from '../runtime';
import type { Stats } from '../stats';

const FRAMES = 150;
const HEIGHT = 100;

type TimeKey = keyof Stats['time'];

/** In the order of a frame, which is from the bottom of the graph up. */
export const PHASES = ['commit', 'step', 'poses', 'flight', 'flocks', 'rules', 'draw'] as const satisfies TimeKey[];

export function phaseColor(index: number): string {
    return `hsl(${170 + index * 154} 65% 68%)`;
}

/** The milliseconds of recent frames, as a column of stacked phases for each. */
export class Graph {
    /** For each phase, a ring buffer of its milliseconds in recent frames. */
    private readonly rings = PHASES.map(() => new Float32Array(FRAMES));
    private readonly totals = new Float32Array(FRAMES);
    private added = 0;

    constructor(readonly canvas: HTMLCanvasElement) {
        Object.assign(canvas, { width: FRAMES, height: HEIGHT });
    }

    get peak(): number {
        return Math.max(...this.totals);
    }

    /** The mean milliseconds of the phase that has this index, or of the whole frame. */
    mean(phase?: number): number {
        const ring = phase === undefined ? this.totals : this.rings[phase];
        return ring.reduce((sum, ms) => sum + ms) / Math.min(this.added, FRAMES);
    }

    /** Records the times of the last frame. */
    add({ timer: { last: times }, flocks }: Runtime): void {
        const { rings } = this;
        const at = this.added++ % FRAMES;
        rings[0][at] = times.commit;
        rings[1][at] = times.step;
        rings[2][at] = times.poses;
        rings[3][at] = times.flight;
        rings[4][at] = flocks.milliseconds;
        rings[5][at] = times.rules;
        rings[6][at] = times.draw;
        this.totals[at] = 0;
        for (let i = 0; i < rings.length; i++) this.totals[at] += rings[i][at];
    }

    /** The top of the graph is the peak, or one millisecond if that is more. */
    draw(): void {
        const context = this.canvas.getContext('2d');
        const pixelsPerMs = HEIGHT / Math.max(this.peak, 1);
        const tops = new Float32Array(FRAMES).fill(HEIGHT);
        if (!context) return;
        context.clearRect(0, 0, FRAMES, HEIGHT);
        this.rings.forEach((ring, phase) => {
            context.fillStyle = phaseColor(phase);
            for (let x = 0; x < FRAMES; x++) {
                const height = ring[(this.added + x) % FRAMES] * pixelsPerMs;
                if (!(height > 0)) continue;
                tops[x] -= height;
                context.fillRect(x, tops[x], 1, height);
            }
        });
    }
}
