import { Entity } from 'playcanvas';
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
    save: { ...PLUGIN, measure: measureSave }
};
