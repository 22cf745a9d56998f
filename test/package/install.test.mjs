import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { expect } from 'chai';
import { publint } from 'publint';
import ts from 'typescript';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));
const { packages } = createRequire(import.meta.url)('../../package-lock.json');
const LATEST = packages['node_modules/playcanvas'].version;
const OLDEST = packages['node_modules/playcanvas-oldest'].version;

const run = (cwd, command, ...args) => execFileSync(command, args, { cwd, encoding: 'utf8', stdio: 'pipe' });

/** Makes a git repository of the working tree as it is, committed or not, and returns its URL. */
function commitCopy(folder) {
    cpSync(ROOT, folder, { recursive: true, filter: path => !['.git', 'node_modules'].includes(basename(path)) });
    run(folder, 'git', 'init');
    run(folder, 'git', 'add', '.');
    run(folder, 'git', '-c', 'user.name=test', '-c', 'user.email=test@example.com', '-c', 'commit.gpgsign=false',
        'commit', '-m', 'Copy');
    return `git+${pathToFileURL(folder)}`;
}

function install(folder, ...specifiers) {
    mkdirSync(folder);
    cpSync(new URL('game/main.ts', import.meta.url), join(folder, 'main.ts'));
    writeFileSync(join(folder, 'package.json'), '{ "type": "module" }');
    run(folder, 'npm', 'install', '--prefer-offline', '--no-audit', '--no-fund', ...specifiers);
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
    let temporary, tarball;
    before(() => {
        temporary = mkdtempSync(join(tmpdir(), 'instanced-physics-'));
        run(ROOT, 'npm', 'pack', '--pack-destination', temporary);
        tarball = join(temporary, readdirSync(temporary)[0]);
    });
    after(() => rmSync(temporary, { recursive: true, force: true }));

    it('has nothing that publint remarks on', async () => {
        const { messages } = await publint({ pack: { tarball: new Uint8Array(readFileSync(tarball)).buffer } });
        expect(messages).to.deep.equal([]);
    });

    it(`installs from its tarball, and a game on playcanvas ${LATEST} type-checks and runs`, () => {
        const folder = join(temporary, 'from-tarball');
        install(folder, tarball, `playcanvas@${LATEST}`);
        expect(compile(folder, { module: 'nodenext' })).to.deep.equal([]);
        expectToPlay(folder, LATEST);
    });

    it(`installs from a git URL, and a game on playcanvas ${OLDEST} type-checks and runs`, () => {
        const folder = join(temporary, 'from-git');
        install(folder, commitCopy(join(temporary, 'repository')), `playcanvas@${OLDEST}`);
        expect(compile(folder, { module: 'es2022', moduleResolution: 'bundler' })).to.deep.equal([]);
        expectToPlay(folder, OLDEST);
    });
});
