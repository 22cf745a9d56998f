import type { Stats } from '../../src/subsystem/stats';

const FRAMES = 150;
const HEIGHT = 100;

type Phase = keyof Stats['time'];

/** In the order of a frame, which is from the bottom of the graph up. */
export const PHASES = ['commit', 'step', 'poses', 'flight', 'flocks', 'rules', 'draw'] as const satisfies Phase[];

export function phaseColor(index: number): string {
    return `hsl(${170 + index * 154} 65% 68%)`;
}

/** The milliseconds of recent frames, as a column of stacked phases for each. */
export class Graph {
    private readonly frames: Stats['time'][] = [];

    constructor(readonly canvas: HTMLCanvasElement) {}

    get peak(): number {
        return Math.max(...this.frames.map(({ total }) => total));
    }

    meanOf(phase: Phase): number {
        return this.frames.reduce((sum, frame) => sum + frame[phase], 0) / this.frames.length;
    }

    add(frame: Stats['time']): void {
        if (this.frames.push(frame) > FRAMES) this.frames.shift();
    }

    /** Its top is the peak, or a millisecond if that is more. */
    draw(): void {
        const { canvas, frames } = this, pixelsPerMs = HEIGHT / Math.max(this.peak, 1);
        // Sizing a canvas clears it.
        const context = Object.assign(canvas, { width: FRAMES, height: HEIGHT }).getContext('2d');
        const tops = frames.map(() => HEIGHT);
        if (!context) return;
        PHASES.forEach((phase, index) => {
            context.fillStyle = phaseColor(index);
            frames.forEach((frame, i) => {
                const height = frame[phase] * pixelsPerMs;
                context.fillRect(FRAMES - frames.length + i, tops[i] -= height, 1, height);
            });
        });
    }
}
