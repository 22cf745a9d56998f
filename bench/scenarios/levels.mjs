import { Entity, Vec3 } from 'playcanvas';
import {
    DestructibleComponent, InstancedPhysicsActor, InstancedPhysicsSubsystem
} from '../../dist/instanced-physics.mjs';
import { countMoved, rest } from '../../test/support/scenes.mjs';
import { liveBytes } from '../support/memory.mjs';
import { createStage } from '../support/stage.mjs';
import { median, repeat, time, timeInTurns } from '../support/timing.mjs';

const VIEW_RADIUS = 340;

async function createYard(count) {
    const stage = await createStage(VIEW_RADIUS), entity = new Entity('boxes', stage.app), { positions } = rest(count);
    entity.setLocalScale(0.5, 0.5, 0.5);
    stage.app.root.addChild(entity);
    const actor = entity.addComponent('script').create(InstancedPhysicsActor, { properties: { simulation: 'fast' } });
    const fill = () => actor.spawnBatch({ positions, stored: true });
    return { ...stage, entity, actor, positions, fill, sim: InstancedPhysicsSubsystem.get(stage.app) };
}

/** In one app, with the script added and removed by turns. */
async function measureBreakables() {
    const count = 50000, { entity, actor, fill, frame, sim, settings } = await createYard(count);
    const add = () => entity.script.create(DestructibleComponent).prepare();
    const remove = () => entity.script.destroy(DestructibleComponent.scriptName);
    const times = { plain: [], breakable: [] };
    fill();
    for (let turn = 0; turn < 10; turn++) {
        times.plain.push(timeInTurns([frame], 100, 15)[0]);
        await add();
        times.breakable.push(timeInTurns([frame], 100, 15)[0]);
        remove();
    }
    const before = await liveBytes();
    await add();
    repeat(100, frame);
    const bytesEach = (await liveBytes() - before) / count;
    const breakables = actor.getHandles().filter(id => sim.destruction.getInstanceHealth(id) === 100).length;
    const figures = { plainUs: median(times.plain), breakableUs: median(times.breakable), bytesEach };
    return { figures, outcome: { breakables }, settings };
}

/** The call and the next frame, on the same 500 boxes, which in one of two yards have 49,500 more beside them. */
async function measureBlastAmong() {
    const yards = [await createYard(500), await createYard(500)], { positions } = yards[0], times = [[], []];
    const origin = new Vec3().fromArray(positions, 250 * 3), broken = [];
    for (const { entity } of yards) await entity.script.create(DestructibleComponent).prepare();
    const saves = yards.map(({ actor, sim }, i) => {
        const count = [0, 49500][i], others = Float32Array.from({ length: count * 3 }, (_, at) =>
            [Math.floor(at / 3) % 220 * 1.5 - 165, 0.25, Math.floor(at / 660) * 1.5 + 25][at % 3]);
        actor.spawnBatch({ positions, stored: true });
        actor.spawnBatch({ positions: others, stored: true });
        return sim.save();
    });
    for (let turn = 0; turn < 21; turn++) {
        for (const [i, { sim, frame }] of yards.entries()) {
            await sim.load(saves[i]);
            sim.queries.overlapSphere(origin, 1);
            repeat(5, frame);
            times[i].push(time(() => {
                broken[i] = sim.explode(origin, 4, { damage: 300 }).filter(({ destroyed }) => destroyed).length;
                frame();
            }));
        }
    }
    const figures = { among500Ms: median(times[0]), among50000Ms: median(times[1]) };
    return { figures, outcome: { broken: broken[1], brokenAmong500: broken[0] }, settings: yards[1].settings };
}

/** Each load, like each `spawnBatch`, fills an empty actor. */
async function measureSave() {
    const count = 100000, { actor, positions, fill, frame, sim, settings } = await createYard(count);
    const times = { spawn: [], save: [], load: [] };
    const empty = () => actor.clear() ?? repeat(2, frame);
    let bytes;
    for (let turn = 0; turn < 9; turn++) {
        empty();
        times.spawn.push(time(fill));
        repeat(2, frame);
        times.save.push(time(() => (bytes = sim.save())));
        empty();
        const start = performance.now();
        await sim.load(bytes);
        times.load.push(performance.now() - start);
        repeat(2, frame);
    }
    const loaded = actor.getHandles().flatMap(id => sim.instances.getPosition(id).toArray());
    return {
        figures: {
            spawnMs: median(times.spawn), saveMs: median(times.save), loadMs: median(times.load),
            bytesPerBox: bytes.length / count
        },
        outcome: { boxes: actor.instanceCount, moved: countMoved(positions, loaded, 1e-6) },
        settings
    };
}

const PLUGIN = { runners: ['plugin'], loadRunner: () => null };

export const LEVEL_SCENARIOS = {
    breakables: { ...PLUGIN, measure: measureBreakables },
    blastAmong: { ...PLUGIN, measure: measureBlastAmong },
    save: { ...PLUGIN, measure: measureSave }
};
