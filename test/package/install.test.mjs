import { appendFileSync, cpSync, readFileSync, readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect } from 'chai';
import { publint } from 'publint';
import ts from 'typescript';
import { LATEST, OLDEST, ROOT, install, run, tarball, temporary } from './support.mjs';

/** Makes a git repository of the working tree as it is, committed or not, and returns its URL. */
function commitCopy(folder) {
    cpSync(ROOT, folder, { recursive: true, filter: path => !['.git', 'node_modules'].includes(basename(path)) });
    // npm would build the clone twice: as it installs the clone's dependencies, and again as it packs the clone.
    appendFileSync(join(folder, '.npmrc'), 'ignore-scripts=true\n');
    run(folder, 'git', 'init');
    run(folder, 'git', 'add', '.');
    run(folder, 'git', '-c', 'user.name=test', '-c', 'user.email=test@example.com', '-c', 'commit.gpgsign=false',
        'commit', '-m', 'Copy');
    return `git+${pathToFileURL(folder)}`;
}

function installGame(name, ...specifiers) {
    const folder = install(name, ...specifiers);
    cpSync(new URL('game/main.ts', import.meta.url), join(folder, 'main.ts'));
    return folder;
}

/** Returns the errors in the game and in the plugin's declarations. Errors in the engine's are left out. */
function compile(folder, resolution) {
    const { options } = ts.convertCompilerOptionsFromJson({ strict: true, target: 'es2022', types: [], ...resolution });
    const program = ts.createProgram([join(folder, 'main.ts')], options);
    const files = program.getSourceFiles().filter(({ fileName }) => /(main\.ts|physics\.d\.mts)$/.test(fileName));
    expect(files).to.have.length(2);
    program.emit();
    return files.flatMap(file => ts.getPreEmitDiagnostics(program, file))
        .map(({ file, messageText }) => `${file?.fileName}: ${ts.flattenDiagnosticMessageText(messageText, '\n')}`);
}

function expectToPlay(folder, engine) {
    const withAmmo = new URL('game/with-ammo.mjs', import.meta.url).href;
    expect(JSON.parse(run(folder, process.execPath, '--import', withAmmo, 'main.js'))).to.deep.equal({
        engine, boxes: ['stored', 'stored', 'stored'], workers: ['running'],
        presentation: 'fracture', pieces: 8, agents: 50, flying: true
    });
    const installed = join(folder, 'node_modules/playcanvas-instanced-physics');
    expect(readdirSync(installed)).to.include('CHANGELOG.md');
    expect(readdirSync(join(installed, 'dist'))).to.have.members(['instanced-physics.mjs', 'instanced-physics.d.mts']);
}

describe('the package, outside the checkout', () => {
    it('has nothing that publint remarks on', async () => {
        const { messages } = await publint({ pack: { tarball: new Uint8Array(readFileSync(tarball)).buffer } });
        expect(messages).to.deep.equal([]);
    });

    it(`installs from its tarball, and a game on playcanvas ${LATEST} type-checks and runs`, () => {
        const folder = installGame('from-tarball', tarball, `playcanvas@${LATEST}`);
        expect(compile(folder, { module: 'nodenext' })).to.deep.equal([]);
        expectToPlay(folder, LATEST);
    });

    it(`installs from a git URL, and a game on playcanvas ${OLDEST} type-checks and runs`, () => {
        const folder = installGame('from-git', commitCopy(join(temporary, 'repository')), `playcanvas@${OLDEST}`);
        expect(compile(folder, { module: 'es2022', moduleResolution: 'bundler' })).to.deep.equal([]);
        expectToPlay(folder, OLDEST);
    });
});
