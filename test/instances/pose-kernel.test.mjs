import { expect } from 'chai';
import { CHUNK_ROWS } from '../../src/instances/data/kernel/layout.ts';
import { PoseRow, VELOCITIES_ONLY } from '../../src/instances/data/pose-row.ts';
import { InstanceTable } from '../../src/instances/data/table.ts';
import { loadInstaller, whileRefused } from '../support/pose-kernel.mjs';
import { seededRandom } from '../support/scenes.mjs';

const SOURCE = 5;
const FOLLOWS = [SOURCE, SOURCE, SOURCE, SOURCE | VELOCITIES_ONLY, 0, 127, 127 | VELOCITIES_ONLY];
const MOTION = ['position', 'rotation', 'linearVelocity', 'angularVelocity', 'stillTime'];

const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));
const signed = (random, count) => times(count, () => random() * 2 - 1);
const normalized = q => q.map(value => value / Math.hypot(...q));

function addInstances(table, count, random) {
    const pool = { members: [] };
    for (let i = 0; i < count; i++) {
        const slot = table.allocate(pool);
        table.position.set(signed(random, 3), slot * 3);
        table.rotation.set(normalized(signed(random, 4)), slot * 4);
        table.scale.set(signed(random, 3), slot * 3);
        table.linearVelocity.set(signed(random, 3), slot * 3);
        table.follows[slot] = FOLLOWS[Math.floor(random() * FOLLOWS.length)];
    }
}

/** Rows for nine in ten of the table's instances, in no order. */
function randomRows(table, random) {
    const slots = times(table.handles.extent, slot => [random(), slot]).filter(([key]) => key < 0.9);
    return Float32Array.from(slots.sort(([a], [b]) => a - b).flatMap(([, slot]) => [
        ...signed(random, 3), slot, ...normalized(signed(random, 4)),
        ...signed(random, 3), random() < 0.7 ? 1 : 0, ...signed(random, 3), random()
    ]));
}

function copyColumns(table) {
    const columns = Object.entries(table).filter(([, value]) => ArrayBuffer.isView(value));
    return Object.fromEntries(columns.map(([name, column]) => [name, column.slice()]));
}

function takePlainly(table, rows, share, isNew) {
    for (let at = 0; at < rows.length; at += PoseRow.Words) {
        const field = (offset, length) => [...rows.subarray(at + offset, at + offset + length)];
        const slot = rows[at + PoseRow.Slot], isAwake = rows[at + PoseRow.IsAwake] === 1;
        if ((table.follows[slot] & 127) !== SOURCE) continue;
        if (isNew) {
            table.linearVelocity.set(field(PoseRow.Velocity, 3), slot * 3);
            table.angularVelocity.set(field(PoseRow.AngularVelocity, 3), slot * 3);
            table.stillTime[slot] = rows[at + PoseRow.StillTime];
        }
        if (table.follows[slot] & VELOCITIES_ONLY || !(isAwake || isNew)) continue;
        let position = field(PoseRow.Position, 3), rotation = field(PoseRow.Rotation, 4);
        if (isAwake && share < 1) {
            const from = table.rotation.subarray(slot * 4, slot * 4 + 4);
            const sign = Math.sign(rotation.reduce((sum, value, k) => sum + value * from[k], 0));
            position = position.map((value, k) => value * share + table.position[slot * 3 + k] * (1 - share));
            rotation = normalized(rotation.map((value, k) => value * sign * share + from[k] * (1 - share)));
        }
        table.position.set(position, slot * 3);
        table.rotation.set(rotation, slot * 4);
    }
}

function expectColumns(table, expected, tolerance = 0) {
    for (const [name, column] of Object.entries(expected)) {
        const allowed = MOTION.includes(name) ? tolerance : 0;
        expect(column.findIndex((value, i) => !(Math.abs(value - table[name][i]) <= allowed)), name).to.equal(-1);
    }
}

describe('the instance table', () => {
    let install, table, random;
    before(async () => (install = await loadInstaller()));
    beforeEach(() => {
        table = new InstanceTable();
        random = seededRandom(12);
    });

    for (const [share, isNew] of [[1, true], [1, false], [0.3, true], [0.8, false], [0, false]]) {
        it(`takes ${isNew ? 'new' : 'old'} poses by a share of ${share} as a plain loop does, while it grows`, () => {
            expect(install(table)).to.equal(true);
            for (const count of [0, 3, 100, CHUNK_ROWS * 3]) {
                addInstances(table, count, random);
                const rows = randomRows(table, random), expected = copyColumns(table);
                takePlainly(expected, rows, share, isNew);
                table.takePoses(rows, SOURCE, share, isNew);
                expectColumns(table, expected, share === 1 ? 0 : 1e-6);
            }
        });
    }

    it('keeps its columns, in one buffer, as it gets the kernel and as it grows', () => {
        addInstances(table, 50, random);
        const before = copyColumns(table);
        install(table);
        table.reserve(20000);
        expectColumns(table, before);
        const buffers = Object.keys(before).filter(name => name !== 'counts').map(name => table[name].buffer);
        expect(buffers.every(buffer => buffer === table.kernel.buffer)).to.equal(true);
    });

    it('takes no row for a slot that has been released, or that it does not have', () => {
        install(table);
        addInstances(table, 2, random);
        table.follows.fill(SOURCE);
        table.memberIndex.fill(SOURCE, 2);
        table.release(0);
        const before = copyColumns(table), slots = [0, -1, 1e9, ...times(200, i => table.follows.length + i)];
        const rows = Float32Array.from(slots.flatMap(slot => times(16, k => (k === PoseRow.Slot ? slot : 1))));
        table.takePoses(rows, SOURCE, 1, true);
        expectColumns(table, before);
    });

    it('works without the kernel where WebAssembly is refused', async () => {
        const installAfresh = await loadInstaller();
        addInstances(table, 50, random);
        const before = copyColumns(table);
        expect(whileRefused('Module', () => installAfresh(table))).to.equal(false);
        table.reserve(20000);
        expect(table.kernel).to.equal(null);
        expectColumns(table, before);
    });

    it('loses the kernel and nothing else when a larger memory is refused, until one is granted', () => {
        install(table);
        addInstances(table, 50, random);
        const before = copyColumns(table);
        whileRefused('Memory', () => table.reserve(20000));
        expect(table.kernel).to.equal(null);
        expect(install(table)).to.equal(true);
        expectColumns(table, before);
    });
});
