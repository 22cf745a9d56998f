// A soak that leaks some of everything before its first stage ends, and so must fail. soak.test.mjs runs it.
import * as pc from 'playcanvas';
import { loadFixedAmmo } from '../support/ammo.mjs';
import { range } from '../support/game.mjs';
import { createHeadlessApp } from '../support/headless-app.mjs';
import { physicsWorkers } from '../support/lockstep.mjs';
import { boxMesh } from '../support/meshes.mjs';
import { Gauges } from './gauges.mjs';
import { Soak } from './soak.mjs';

const gauges = new Gauges(globalThis.Ammo = await loadFixedAmmo()), kept = [];

function leak() {
    const { game } = soak, other = createHeadlessApp();
    kept.push(new Uint8Array(16 << 20), range(5000).map(() => ({})), other);
    for (const i of range(30)) {
        globalThis.Ammo._malloc(20000);
        boxMesh(game.app);
        game.app.on(`leak ${i}`, leak);
    }
    new pc.Texture(other.graphicsDevice);
    gauges.bury(other);
    // A worker that nothing else uses. Each collider is mirrored in every solver.
    physicsWorkers.prelude += 'globalThis.kept = new Array(2e6).fill(0.5);';
    game.addActor({ simulation: 'worker', workerGroup: 2 }).spawn();
    for (const i of range(2000)) game.addBox([i * 2, -50, 0], [0.5, 0.5, 0.5]);
    game.frames(4);
}

class ShortSoak extends Soak {
    async rehearse() {}
}

const soak = new ShortSoak(1, gauges, (stage, reading, round) => round === 2 && leak());
await soak.run(1);
