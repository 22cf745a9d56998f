import { readFileSync } from 'node:fs';
import binaryen from 'assemblyscript/binaryen';
import { expect } from 'chai';
import { decodeBinary } from '../../../src/core/wasm.ts';
import { Game, range, useGame, v3 } from '../../support/game.mjs';
import { seededRandom } from '../../support/scenes.mjs';
import { slow } from '../../support/slow.mjs';

/** The bundle's solver, made to call an import in each function and each turn of a loop. */
function instrumentSolver() {
    const bundle = readFileSync(new URL('../../../dist/instanced-physics.mjs', import.meta.url), 'utf8');
    // The string literals that start with WebAssembly's magic number.
    const binaries = bundle.match(/.&~,~>~8.*(?=;$)/gm).map(literal => Buffer.from(decodeBinary(eval(literal))));
    const module = binaryen.readBinary(binaries.find(binary => binary.includes('collideAgain')));
    module.setFeatures(binaryen.Features.All);
    module.runPasses(['log-execution']);
    return new WebAssembly.Module(module.emitBinary());
}

describe('the solver\'s broad phase', () => {
    const test = useGame({ simulation: 'fast' }), { Instance } = WebAssembly;
    afterEach(() => (WebAssembly.Instance = Instance));

    /** The work of 30 steps in which a cloud of 2 cm boxes falls, between some of 20 m. */
    function workOf(counter, small, large) {
        const game = new Game({ simulation: 'fast', floor: false }), random = seededRandom(3);
        const side = Math.cbrt(small) * 0.4, positions = range(small * 3).map(() => (random() - 0.5) * side);
        game.addActor({}, { size: 0.02 }).spawnBatch({ positions });
        const giants = game.addActor({}, { size: 20 });
        range(large).forEach(i => giants.spawn({ position: v3(i % 2 ? 15 : -15, (i >> 1) * 21, 0) }));
        game.frames(10);
        counter.count = 0;
        game.frames(30);
        game.destroy();
        return counter.count;
    }

    test.withOwnGames(slow('works no harder for small bodies when there are bodies 1,000 times their size'), () => {
        const counter = { count: 0 }, solver = instrumentSolver();
        WebAssembly.Instance = function (module, imports) {
            if (!WebAssembly.Module.exports(module).some(({ name }) => name === 'collide')) {
                return new Instance(module, imports);
            }
            return new Instance(solver, { env: { ...imports.env, log_execution: () => counter.count++ } });
        };
        const [few, many, mixed] = [[250, 0], [1000, 0], [1000, 8]].map(counts => workOf(counter, ...counts));
        expect(many / few).to.be.within(3, 6);
        // The cloud is within the bounding spheres of some, so each small box does gain a few pairs.
        expect(mixed / many).to.be.below(1.6);
    });
});
