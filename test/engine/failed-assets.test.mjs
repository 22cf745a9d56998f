import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from 'chai';
import { Asset } from 'playcanvas';
import { useGame } from '../support/game.mjs';

describe('a render asset whose container has failed to load', () => {
    const test = useGame();

    /** Older engines give such an asset a resource with no meshes, and report no failure of its own. */
    function addOrphan({ assets }) {
        const container = Object.assign(new Asset('crate.glb', 'container'), { loaded: true });
        const asset = new Asset('Crate', 'render', null, { containerAsset: container.id, renderIndex: 0 });
        assets.add(container);
        assets.add(asset);
        assets.on('error', () => {});
        return asset;
    }

    for (const attribute of ['renderAsset', 'collisionMesh']) {
        test(`is reported as an actor's ${attribute}, and its instances do not wait for it`, async (game, logs) => {
            const meshSource = attribute === 'renderAsset' ? 'asset' : 'entity';
            const id = game.addActor({ meshSource, [attribute]: addOrphan(game.app) }).spawn();
            await sleep(0);
            game.frames(2);
            expect(logs.splice(0).join()).to.include(`${attribute} 'Crate' failed to load.`);
            expect(game.state(id)).to.equal('dynamic');
        });
    }
});
