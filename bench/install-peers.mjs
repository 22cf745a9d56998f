import { execSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';

function readManifest(folder) {
    const url = new URL(`${folder}/package.json`, import.meta.url);
    return existsSync(url) ? JSON.parse(readFileSync(url, 'utf8')) : null;
}

/** Installs the peers unless the pinned versions are there already. Returns them as name@version. */
export function installPeers() {
    const peers = Object.entries(readManifest('.').dependencies);
    if (peers.some(([name, version]) => readManifest(`./node_modules/${name}`)?.version !== version)) {
        execSync('npm ci --no-audit --no-fund', { cwd: new URL('.', import.meta.url), stdio: 'inherit' });
    }
    return peers.map(peer => peer.join('@'));
}
