import { cellOf, keyOf, makeGrid, sliceOf } from './grid';
import type { KernelMemory } from './kernel-memory';
import { Agent, Param, Register, SLICES, Scratch } from './layout';
import { steerChunk } from './plain-steering';

/** The kernel for platforms that refuse WebAssembly or its SIMD. */
export class PlainKernel {
    private readonly grid = makeGrid();
    /** The first and the end row of each run around an agent. A run is the rows of consecutive slices along X. */
    private readonly runs = new Int32Array(20);
    private runsEnd = 0;

    constructor(private readonly memory: KernelMemory) {}

    measure(): void {
        const { floats, ints } = this.memory;
        const first = ints[Register.NextRows];
        floats.fill(Infinity, Param.Box, Param.Box + 4);
        floats.fill(-Infinity, Param.Box + 4, Param.Box + 8);
        for (let row = first, end = first + ints[Register.Count] * Agent.Words; row < end; row += Agent.Words) {
            for (let axis = 0, at = Param.Box; axis < 3; axis++, at++) {
                if (floats[row + axis] < floats[at]) floats[at] = floats[row + axis];
                if (floats[row + axis] > floats[at + 4]) floats[at + 4] = floats[row + axis];
            }
        }
    }

    sort(): void {
        const { ints } = this.memory;
        const count = ints[Register.Count];
        const from = ints[Register.NextRows];
        const keys = ints[Register.Keys];
        const cells = ints[Register.Cells];
        const cellsEnd = cells + ints[Register.Mask] + 2;
        this.readGrid();
        ints.fill(0, cells, cellsEnd);
        for (let i = 0; i < count; i++) {
            const key = this.keyAt(from + i * Agent.Words);
            ints[keys + i] = key;
            ints[cells + key]++;
        }
        for (let cell = cells + 1; cell < cellsEnd; cell++) ints[cell] += ints[cell - 1];
        // Filling each cell from its end leaves `cells` holding the start of each.
        for (let i = count - 1; i >= 0; i--) {
            const index = --ints[cells + ints[keys + i]];
            const row = ints[Register.Rows] + index * Agent.Words;
            for (let k = 0; k < Agent.Words; k++) ints[row + k] = ints[from + i * Agent.Words + k];
        }
    }

    sense(first: number, end: number, scratch: number): void {
        const { floats, ints } = this.memory;
        this.readGrid();
        for (let index = first; index < end; index++) {
            const row = ints[Register.Rows] + index * Agent.Words;
            const candidates = this.listRuns(this.keyAt(row));
            const stride = Math.ceil(candidates / floats[Param.MaxCandidates]) | 0;
            this.weigh(row, stride, scratch + index - first);
        }
    }

    steer(first: number, end: number, scratch: number): void {
        steerChunk(this.memory, first, end, scratch);
    }

    /** Flags every agent: without SIMD, screening would cost as much as it saves. */
    screen(first: number, end: number, scratch: number): number {
        for (let i = 0; i < end - first; i++) this.memory.ints[scratch + Scratch.Flagged + i] = first + i;
        return end - first;
    }

    private readGrid(): void {
        const { grid, memory: { floats, ints } } = this;
        grid.inverse = floats[Param.InverseRadius];
        grid.strideY = ints[Register.StrideY];
        grid.strideZ = ints[Register.StrideZ];
        grid.mask = ints[Register.Mask];
    }

    private keyAt(row: number): number {
        const { grid, memory: { floats } } = this;
        return keyOf(grid, sliceOf(grid, floats[row]), cellOf(grid, floats[row + 1]), cellOf(grid, floats[row + 2]));
    }

    /** Lists the nine runs that cover the 27 cells around an entry of the grid. Returns the count of rows in them. */
    private listRuns(center: number): number {
        const { runs, grid: { strideY, strideZ, mask }, memory: { ints } } = this;
        const cells = ints[Register.Cells];
        let count = 0, at = 0;
        for (let z = -strideZ; z <= strideZ; z += strideZ) {
            for (let y = -strideY; y <= strideY; y += strideY) {
                // A run that passes the end of the table is listed as two.
                let key = (center - SLICES + y + z) & mask;
                for (let end = key + SLICES * 2 + 1; end > 0; key = 0, end -= mask + 1) {
                    const firstRow = ints[cells + key];
                    const endRow = ints[cells + Math.min(end, mask + 1)];
                    runs[at++] = firstRow;
                    runs[at++] = endRow;
                    count += endRow - firstRow;
                }
            }
        }
        this.runsEnd = at;
        return count;
    }

    /**
     * The offset of the first candidate in a sample of every `stride`th. Every candidate is equally likely to be in the
     * sample, so that no direction is favoured. The offset moves by the golden ratio on each step: successive samples
     * fill each other's gaps, and smoothing averages them.
     */
    private startOfSample(row: number, stride: number): number {
        const { floats, ints } = this.memory;
        const slot = floats[row + Agent.Slot] + floats[Param.Seed];
        const bits = Math.imul(slot, 0xc13fa9a9) + Math.imul(ints[Register.Step], 0x9e3779b9);
        return ((bits >>> 8) / 2 ** 24 * stride) | 0;
    }

    /**
     * A neighbour's weight fades to nothing at the perception radius. Cohesion pulls toward the neighbours' mean
     * position and alignment toward their mean heading. Separation is a sum, not a mean, so it grows with the
     * crowd, and a flock of any size settles at the same density. Each row examined stands for `stride` agents.
     */
    private weigh(row: number, stride: number, out: number): void {
        const { runs, runsEnd, memory: { floats: f, ints } } = this;
        const rows = ints[Register.Rows];
        const x = f[row], y = f[row + 1], z = f[row + 2];
        const vx = f[row + Agent.Velocity];
        const vy = f[row + Agent.Velocity + 1];
        const vz = f[row + Agent.Velocity + 2];
        const speed = Math.sqrt(vx * vx + vy * vy + vz * vz + 1e-30);
        const hx = vx / speed, hy = vy / speed, hz = vz / speed;
        const radius2 = f[Param.Radius2];
        const softening = f[Param.Softening];
        const view = f[Param.FieldOfView];

        let crowd = 0, towardX = 0, towardY = 0, towardZ = 0;
        let closeX = 0, closeY = 0, closeZ = 0, flowX = 0, flowY = 0, flowZ = 0;
        for (let run = 0, at = this.startOfSample(row, stride); run < runsEnd; run += 2) {
            for (at += runs[run]; at < runs[run + 1]; at += stride) {
                const other = rows + at * Agent.Words;
                const dx = f[other] - x, dy = f[other + 1] - y, dz = f[other + 2] - z;
                const distance2 = dx * dx + dy * dy + dz * dz;
                const weight = radius2 - distance2;
                if (weight <= 0) continue;
                const ahead = dx * hx + dy * hy + dz * hz;
                if (ahead * Math.abs(ahead) < view * distance2) continue;
                const push = weight * weight / (distance2 + softening);
                crowd += weight;
                towardX += dx * weight;
                towardY += dy * weight;
                towardZ += dz * weight;
                closeX += dx * push;
                closeY += dy * push;
                closeZ += dz * push;
                flowX += f[other + Agent.Velocity] * weight;
                flowY += f[other + Agent.Velocity + 1] * weight;
                flowZ += f[other + Agent.Velocity + 2] * weight;
            }
            at -= runs[run + 1];
        }

        const unit = stride / radius2;
        const perLength = unit * f[Param.InverseRadius];
        const separation = f[Param.Separation] * perLength;
        const alignment = crowd > 0 ? f[Param.Alignment] : 0;
        const cohesion = f[Param.Cohesion] * perLength / Math.max(crowd * unit, 1);
        const flow = Math.sqrt(flowX * flowX + flowY * flowY + flowZ * flowZ + 1e-30);
        f[out + Scratch.ForceX] = towardX * cohesion - closeX * separation + (flowX / flow - hx) * alignment;
        f[out + Scratch.ForceY] = towardY * cohesion - closeY * separation + (flowY / flow - hy) * alignment;
        f[out + Scratch.ForceZ] = towardZ * cohesion - closeZ * separation + (flowZ / flow - hz) * alignment;
        f[out + Scratch.Crowd] = crowd * unit;
    }
}
