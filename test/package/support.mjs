import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));

const { packages } = createRequire(import.meta.url)('../../package-lock.json');
export const LATEST = packages['node_modules/playcanvas'].version;
export const OLDEST = packages['node_modules/playcanvas-oldest'].version;

/** A user's install runs scripts, even if the command that started these tests did not. */
const env = { ...process.env, npm_config_ignore_scripts: undefined };

export const run = (cwd, command, ...args) =>
    execFileSync(command, args, { cwd, env, encoding: 'utf8', stdio: 'pipe' });

/** A folder outside the checkout, and the package in it. Both are there from the first test until the last. */
export let temporary, tarball;

before('pack the plugin', () => {
    temporary = mkdtempSync(join(tmpdir(), 'instanced-physics-'));
    // The bundle is built already. The install from a git URL tests the script that builds it.
    run(ROOT, 'npm', 'pack', '--ignore-scripts', '--pack-destination', temporary);
    tarball = join(temporary, readdirSync(temporary)[0]);
});

after(() => rmSync(temporary, { recursive: true, force: true }));

/** Makes a project that has some packages, and returns its folder. */
export function install(name, ...specifiers) {
    const folder = join(temporary, name);
    mkdirSync(folder);
    writeFileSync(join(folder, 'package.json'), '{ "type": "module" }');
    run(folder, 'npm', 'install', '--prefer-offline', '--no-audit', '--no-fund', ...specifiers);
    return folder;
}
