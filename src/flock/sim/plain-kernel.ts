import { cellOf, keyOf, makeGrid, sliceOf } from './grid';
import type { Heap } from './heap';
import { Field, Param, Register, SLICES, Scratch } from './layout';
import { steerChunk } from './plain-steering';

/** The kernel for platforms that refuse WebAssembly or its SIMD. */
export class PlainKernel {
    private readonly grid = makeGrid();
    /** The first and the end row of each run of cells around an agent. */
    private readonly runs = new Int32Array(20);
    private runsEnd = 0;

    constructor(private readonly heap: Heap) {}

    measure(): void {
        const { floats, ints } = this.heap, first = ints[Register.NextRows];
        floats.fill(Infinity, Param.Box, Param.Box + 4).fill(-Infinity, Param.Box + 4, Param.Box + 8);
        for (let row = first, end = first + ints[Register.Count] * Field.Size; row < end; row += Field.Size) {
            for (let axis = 0, at = Param.Box; axis < 3; axis++, at++) {
                if (floats[row + axis] < floats[at]) floats[at] = floats[row + axis];
                if (floats[row + axis] > floats[at + 4]) floats[at + 4] = floats[row + axis];
            }
        }
    }

    sort(): void {
        const { ints } = this.heap, count = ints[Register.Count], from = ints[Register.NextRows];
        const keys = ints[Register.Keys], cells = ints[Register.Cells], cellsEnd = cells + ints[Register.Mask] + 2;
        this.readGrid();
        ints.fill(0, cells, cellsEnd);
        for (let i = 0; i < count; i++) ints[cells + (ints[keys + i] = this.keyAt(from + i * Field.Size))]++;
        for (let cell = cells + 1; cell < cellsEnd; cell++) ints[cell] += ints[cell - 1];
        // Filling each cell from its end leaves the cells holding their starts.
        for (let i = count - 1; i >= 0; i--) {
            const row = ints[Register.Rows] + --ints[cells + ints[keys + i]] * Field.Size;
            for (let k = 0; k < Field.Size; k++) ints[row + k] = ints[from + i * Field.Size + k];
        }
    }

    sense(first: number, end: number, scratch: number): void {
        const { floats, ints } = this.heap;
        this.readGrid();
        for (let index = first; index < end; index++) {
            const row = ints[Register.Rows] + index * Field.Size;
            const stride = Math.ceil(this.listRuns(this.keyAt(row)) / floats[Param.MaxCandidates]) | 0;
            this.weigh(row, stride, scratch + index - first);
        }
    }

    steer(first: number, end: number, scratch: number): void {
        steerChunk(this.heap, first, end, scratch);
    }

    /** Screening would cost as much as it saves. */
    screen(first: number, end: number, scratch: number): number {
        for (let i = 0; i < end - first; i++) this.heap.ints[scratch + Scratch.Suspects + i] = first + i;
        return end - first;
    }

    private readGrid(): void {
        const { grid, heap: { floats, ints } } = this;
        grid.inverse = floats[Param.InverseRadius];
        grid.strideY = ints[Register.StrideY];
        grid.strideZ = ints[Register.StrideZ];
        grid.mask = ints[Register.Mask];
    }

    private keyAt(row: number): number {
        const { grid, heap: { floats } } = this;
        return keyOf(grid, sliceOf(grid, floats[row]), cellOf(grid, floats[row + 1]), cellOf(grid, floats[row + 2]));
    }

    /** Cells along X are consecutive, so the 27 around a cell are nine runs. Returns the count of rows in them. */
    private listRuns(center: number): number {
        const { runs, grid: { strideY, strideZ, mask }, heap: { ints } } = this, cells = ints[Register.Cells];
        let count = 0, at = 0;
        for (let z = -strideZ; z <= strideZ; z += strideZ) {
            for (let y = -strideY; y <= strideY; y += strideY) {
                // Twice if the run passes the end of the table.
                let key = (center - SLICES + y + z) & mask;
                for (let end = key + SLICES * 2 + 1; end > 0; key = 0, end -= mask + 1) {
                    count -= runs[at++] = ints[cells + key];
                    count += runs[at++] = ints[cells + Math.min(end, mask + 1)];
                }
            }
        }
        this.runsEnd = at;
        return count;
    }

    /**
     * Every candidate is equally likely to be in the sample, so that no direction is favoured. The start moves
     * by the golden ratio on each step: successive samples fill each other's gaps, and smoothing averages them.
     */
    private startOfSample(row: number, stride: number): number {
        const { floats, ints } = this.heap, slot = floats[row + Field.Slot] + floats[Param.Seed];
        const bits = Math.imul(slot, 0xc13fa9a9) + Math.imul(ints[Register.Step], 0x9e3779b9);
        return ((bits >>> 8) / 2 ** 24 * stride) | 0;
    }

    /**
     * A neighbour's weight fades to nothing at the perception radius. Cohesion pulls toward the neighbours' mean
     * position and alignment toward their mean heading. Separation is a sum, not a mean, so it grows with the
     * crowd, and a flock of any size settles at the same density. Each row examined stands for `stride` agents.
     */
    private weigh(row: number, stride: number, out: number): void {
        const { runs, runsEnd, heap: { floats: f, ints } } = this, rows = ints[Register.Rows];
        const x = f[row], y = f[row + 1], z = f[row + 2];
        const vx = f[row + Field.Velocity], vy = f[row + Field.Velocity + 1], vz = f[row + Field.Velocity + 2];
        const speed = Math.sqrt(vx * vx + vy * vy + vz * vz + 1e-30), hx = vx / speed, hy = vy / speed, hz = vz / speed;
        const radius2 = f[Param.Radius2], softening = f[Param.Softening], view = f[Param.View];

        let crowd = 0, towardX = 0, towardY = 0, towardZ = 0;
        let closeX = 0, closeY = 0, closeZ = 0, flowX = 0, flowY = 0, flowZ = 0;
        for (let run = 0, at = this.startOfSample(row, stride); run < runsEnd; run += 2) {
            for (at += runs[run]; at < runs[run + 1]; at += stride) {
                const other = rows + at * Field.Size, dx = f[other] - x, dy = f[other + 1] - y, dz = f[other + 2] - z;
                const distance2 = dx * dx + dy * dy + dz * dz, weight = radius2 - distance2;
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
                flowX += f[other + Field.Velocity] * weight;
                flowY += f[other + Field.Velocity + 1] * weight;
                flowZ += f[other + Field.Velocity + 2] * weight;
            }
            at -= runs[run + 1];
        }

        const unit = stride / radius2, perLength = unit * f[Param.InverseRadius];
        const separation = f[Param.Separation] * perLength, alignment = crowd > 0 ? f[Param.Alignment] : 0;
        const cohesion = f[Param.Cohesion] * perLength / Math.max(crowd * unit, 1);
        const flow = Math.sqrt(flowX * flowX + flowY * flowY + flowZ * flowZ + 1e-30);
        f[out + Scratch.ForceX] = towardX * cohesion - closeX * separation + (flowX / flow - hx) * alignment;
        f[out + Scratch.ForceY] = towardY * cohesion - closeY * separation + (flowY / flow - hy) * alignment;
        f[out + Scratch.ForceZ] = towardZ * cohesion - closeZ * separation + (flowZ / flow - hz) * alignment;
        f[out + Scratch.Crowd] = crowd * unit;
    }
}
