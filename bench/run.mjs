// Runs the plugin and its peers in turn, and prints each row beside its targets.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { installPeers } from './install-peers.mjs';
import { parseOptions, USAGE } from './options.mjs';
import { printHeader, printRow } from './report.mjs';
import { ROWS } from './rows/index.mjs';

function readOptions() {
    try {
        return parseOptions(process.argv.slice(2));
    } catch (error) {
        console.error(`${error.message}\n${USAGE}`);
        process.exit(2);
    }
}

/** In a new process, so that no runner inherits another's compiled code or heap. Null if it fails. */
async function measure(id) {
    // JSON would turn an infinite figure into null.
    const child = fork(new URL('measure.mjs', import.meta.url), id.split(' '), { serialization: 'advanced' });
    let result = null;
    child.on('message', (message) => {
        result = message;
    });
    await once(child, 'close');
    return result;
}

/** Each round takes every measurement once, so that a slow spell of the machine falls on all runners. */
async function measureRounds(ids, rounds) {
    const results = new Map(ids.map(id => [id, []]));
    for (let round = 1; round <= rounds; round++) {
        for (const id of ids.filter(id => results.get(id))) {
            console.error(`Round ${round} of ${rounds}: ${id}`);
            const result = await measure(id);
            results.set(id, result && [...results.get(id), result]);
        }
    }
    return results;
}

const { rows, runners, rounds } = readOptions();
const ids = [...new Set(rows.flatMap(row => ROWS[row].measurements))].filter(id => runners.includes(id.split(' ')[0]));
const peers = ids.some(id => /^(havok|pinata|yuka) /.test(id)) ? installPeers() : [];

printHeader(rounds, peers);
const results = await measureRounds(ids, rounds);
for (const row of rows) {
    printRow(row, ROWS[row], results);
}

// A missed target is a finding. Only a measurement that could not be taken is an error.
process.exitCode = [...results.values()].includes(null) ? 1 : 0;
