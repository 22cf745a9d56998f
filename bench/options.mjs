import { parseArgs } from 'node:util';
import { ROWS } from './rows/index.mjs';

const RUNNERS = [...new Set(Object.values(ROWS).flatMap(row => row.measurements.map(id => id.split(' ')[0])))];

export const USAGE = 'Usage: npm run bench -- [row...] [--rounds N] [--only runner,...]';

/** Throws on anything that it does not know. */
export function parseOptions(args) {
    const { values, positionals } = parseArgs({
        args,
        allowPositionals: true,
        options: { rounds: { type: 'string', default: '3' }, only: { type: 'string', default: RUNNERS.join() } }
    });
    const rounds = Number(values.rounds);
    if (!Number.isInteger(rounds) || rounds < 1) {
        throw new Error(`--rounds is '${values.rounds}', but must be a whole number from 1.`);
    }
    const allRows = Object.keys(ROWS);
    return {
        rounds,
        rows: positionals.length > 0 ? checkNames('row', positionals, allRows) : allRows,
        runners: checkNames('runner', values.only.toLowerCase().split(','), RUNNERS)
    };
}

function checkNames(kind, names, allowed) {
    const unknown = names.find(name => !allowed.includes(name));
    if (unknown !== undefined) {
        throw new Error(`There is no ${kind} '${unknown}'. Choose from: ${allowed.join(', ')}.`);
    }
    return names;
}
