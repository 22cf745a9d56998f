import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { expect } from 'chai';
import { slow } from '../support/slow.mjs';
import { ACTIONS } from './actions.mjs';

/** Runs a program of this folder in a process of its own, whose heap holds nothing of other tests. */
function run(name, ...args) {
    const program = fileURLToPath(new URL(name, import.meta.url));
    return spawnSync(process.execPath, ['--expose-gc', program, ...args], { encoding: 'utf8' });
}

describe(slow('the soak'), function () {
    this.timeout(600000);

    it('passes a simulated minute, in which every kind of action occurs', () => {
        const { status, stdout, stderr } = run('run.mjs', '--minutes', '1');
        expect(status, stdout + stderr).to.equal(0);
        const endings = ['restarts', 'scene changes', 'broken with fracture', 'broken with scatter'];
        for (const name of [...Object.keys(ACTIONS), ...endings]) expect(stdout).to.match(new RegExp(`${name}: [1-9]`));
        expect(stdout).to.include('Seed 1 held for 1.0 simulated minutes.');
    });

    it('fails by each gauge when leaks are planted', () => {
        const { status, stderr } = run('planted-leaks.mjs');
        expect(status).to.equal(1);
        expect([...new Set(stderr.match(/\w+(?= went from)/g))], stderr).to.have.members([
            'heapKB', 'ammoObjects', 'ammoKB', 'gpuBuffers', 'listeners', 'workers',
            'workerHeapKB', 'solverObjects', 'solverKB', 'deadApps', 'deadBuffers',
            'liveObjects', 'liveKB', 'workerLiveObjects', 'workerLiveKB'
        ]);
    });
});
