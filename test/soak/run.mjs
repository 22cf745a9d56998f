// npm run soak -- [--seed 1] [--minutes 60]
import { parseArgs } from 'node:util';
import { loadFixedAmmo } from '../support/ammo.mjs';
import { Gauges } from './gauges.mjs';
import { Soak } from './soak.mjs';

const { values } = parseArgs({ options: { seed: { type: 'string' }, minutes: { type: 'string' } } });
const seed = Number(values.seed ?? 1), minutes = Number(values.minutes ?? 60);
if (!Number.isInteger(seed) || !(minutes > 0 && minutes < Infinity)) {
    console.error('--seed takes a whole number, and --minutes a number above 0.');
    process.exit(2);
}

function printRow(stage, cells, names) {
    console.log(stage.padEnd(9), ...cells.map((cell, i) => String(cell).padStart(Math.max(names[i].length, 7))));
}

function print(stage, reading, round) {
    const row = { minute: (soak.seconds / 60).toFixed(1), step: soak.step, digest: soak.digest, ...reading };
    const names = Object.keys(row);
    if (round === 1) printRow('', names, names);
    printRow(stage, Object.values(row), names);
}

const gauges = new Gauges(globalThis.Ammo = await loadFixedAmmo()), soak = new Soak(seed, gauges, print);
await soak.run(minutes * 60);
console.log(Object.entries(soak.counts).sort().map(([name, count]) => `${name}: ${count}`).join(', '));
console.log(`Seed ${seed} held for ${(soak.seconds / 60).toFixed(1)} simulated minutes. Its digest is ${soak.digest}.`);
