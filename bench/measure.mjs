// One measurement, in this process: node [--cpu-prof] bench/measure.mjs <runner> <scenario>
import { printMeasurement } from './report.mjs';
import { loadRunner } from './runners/index.mjs';
import { SCENARIOS } from './scenarios/index.mjs';

const [runner, name] = process.argv.slice(2);
const scenario = SCENARIOS[name];
if (!scenario?.runners?.includes(runner)) {
    const choices = Object.entries(SCENARIOS).map(([key, { runners }]) => `  ${runners.join('|')} ${key}`);
    console.error(['Usage: node bench/measure.mjs <runner> <scenario>', ...choices].join('\n'));
    process.exit(2);
}

const result = await scenario.measure(await (scenario.loadRunner ?? loadRunner)(runner), scenario.options);
if (process.send) {
    process.send(result, () => process.exit());
} else {
    printMeasurement(`${runner} ${name}`, [result]);
}
