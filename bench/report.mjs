import { availableParallelism, cpus } from 'node:os';
import { version } from 'playcanvas';
import { median } from './support/timing.mjs';

export function printHeader(rounds, peers) {
    console.log(`${cpus()[0]?.model ?? 'Unknown CPU'}, ${availableParallelism()} cores`);
    console.log([`Node ${process.version}`, `playcanvas@${version}`, ...peers].join(', '));
    console.log(rounds === 1 ? 'One round' : `Medians of ${rounds} rounds; outcomes that differed show their range`);
}

/** `results` maps a measurement to its Result in each round, or to null if it failed. */
export function printRow(name, { measurements, targets }, results) {
    console.log(`\n== ${name} ==`);
    for (const id of measurements) {
        if (results.get(id)) printMeasurement(id, results.get(id));
    }
    console.log();
    for (const target of targets) {
        const [verdict, value] = judge(target, results);
        console.log(`  ${verdict.padEnd(9)}${value.padStart(8)}  ${target.goal.text.padEnd(14)}${target.label}`);
    }
}

export function printMeasurement(id, rounds) {
    const [{ figures, outcome, settings }] = rounds;
    console.log(id);
    printLine('figures', figures, name => format(median(rounds.map(round => round.figures[name]))));
    printLine('outcome', outcome, name => formatRange(rounds.map(round => round.outcome[name])));
    printLine('settings', settings, name => JSON.stringify(settings[name]));
}

function judge({ of, read, goal }, results) {
    const inputs = of.map(id => results.get(id));
    if (inputs.includes(null)) return ['FAILED', ''];
    if (inputs.includes(undefined)) return ['not run', ''];
    const value = read(...inputs);
    return [goal.isMet(value) ? 'met' : 'MISSED', format(value)];
}

function printLine(title, record, textOf) {
    const items = Object.keys(record).map(name => `${name} ${textOf(name)}`);
    console.log(`  ${title.padEnd(9)} ${items.join(', ') || 'defaults'}`);
}

function formatRange(values) {
    const [least, most] = [format(Math.min(...values)), format(Math.max(...values))];
    return least === most ? least : `${least} to ${most}`;
}

function format(value) {
    return Number.isInteger(value) || Math.abs(value) >= 100 ? value.toFixed(0) : value.toPrecision(3);
}
