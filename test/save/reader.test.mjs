import { expect } from 'chai';
import { hashBytes } from '../../src/save/bytes.ts';
import { decodeLevel, encodeLevel } from '../../src/save/file.ts';
import { range, useGame } from '../support/game.mjs';
import { buildLevel, playLevel, prepareLevel } from '../support/levels.mjs';
import { seededRandom } from '../support/scenes.mjs';

const HEADER_BYTES = 16;

/** A copy with a header that fits its body, as a hostile peer would send. */
function sealed(bytes) {
    const copy = bytes.slice(), header = new DataView(copy.buffer);
    header.setUint32(8, copy.length, true);
    header.setUint32(12, hashBytes(copy.subarray(HEADER_BYTES)), true);
    return copy;
}

async function saveOfLevel(game) {
    const level = buildLevel(game);
    await prepareLevel(level);
    game.frames(2);
    playLevel(game, level);
    game.frames(20);
    return game.sim.save();
}

const reasonFor = (game, bytes) => game.sim.load(bytes).then(() => null, ({ message }) => message);

describe('the reader of saves', () => {
    const test = useGame({ simulation: 'fast' });

    test('refuses with the reason, and changes nothing', async (game) => {
        const bytes = await saveOfLevel(game), loads = game.record('load', game.sim);
        game.frames(5);
        const before = game.sim.save(), level = decodeLevel(bytes), [{ rows }] = level.pools;
        const edited = (at, value) => bytes.with(at, value);
        const withRows = changes =>
            encodeLevel({ ...level, pools: [{ ...level.pools[0], rows: { ...rows, ...changes } }] });
        const filled = (column, value) => ({ ...column, data: column.data.map(() => value) });
        const cases = [
            ['save', /must be a Uint8Array/],
            [new Uint8Array(0), /cut short/],
            [bytes.subarray(0, -1), /cut short, at/],
            [edited(0, 0), /not a save/],
            [edited(4, 2), /version 2/],
            [edited(99, bytes[99] ^ 1), /damaged/],
            [sealed(Uint8Array.of(...bytes, 0)), /bytes to spare/],
            [sealed(Uint8Array.of(...bytes.subarray(0, HEADER_BYTES), 1, 255, 255, 255, 127)), /limit is 1000000/],
            [withRows({ positions: filled(rows.positions, NaN) }), /position of NaN/],
            [withRows({ scales: filled(rows.scales, 0) }), /scale/],
            [withRows({ handles: filled(rows.handles, rows.handles.data[0]) }), /handles/],
            [withRows({ values: '[' }), /user values/],
            [sealed(Uint8Array.of(...bytes.subarray(0, HEADER_BYTES), 128, 1)), /a field that its version does not/]
        ];
        for (const [input, reason] of cases) expect(await reasonFor(game, input)).to.match(reason);
        expect(game.sim.save()).to.eql(before);
        expect(loads).to.be.empty;
    });

    test('refuses changed bytes that have a right checksum, or loads them and runs on', async (game) => {
        const bytes = await saveOfLevel(game), random = seededRandom(16);
        const below = count => Math.floor(random() * count), sound = [];
        for (const round of range(1500)) {
            const changed = bytes.slice(0, round % 10 === 0 ? HEADER_BYTES + below(bytes.length) : bytes.length);
            for (let n = below(3); n >= 0; n--) {
                changed[HEADER_BYTES + below(changed.length - HEADER_BYTES)] = below(256);
            }
            try {
                decodeLevel(sealed(changed));
                sound.push(sealed(changed));
            } catch ({ message }) {
                expect(message).to.match(/^The save cannot be loaded: /);
            }
        }
        expect(sound.length).to.be.within(100, 1400);
        for (const each of sound.slice(0, 40)) {
            await game.sim.load(each);
            game.frames(2);
        }
    });
});
