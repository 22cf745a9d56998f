import { Entity, Vec3 } from 'playcanvas';
import { makeBreakable } from '../props/plugin.mjs';
import { createStage } from '../support/stage.mjs';
import { median, repeat, time, timeInTurns } from '../support/timing.mjs';

const HITS = 200;
const WALL_SIZE = [20, 4, 0.3];
/** The pieces that a hit takes, in a wall of any count. */
const HOLE_PIECES = 10;

async function createWalls(count, properties) {
    const stage = await createStage(count + 20), walls = Array.from({ length: count }, (_, i) => {
        const wall = new Entity('wall', stage.app);
        wall.setPosition(0, WALL_SIZE[1] / 2, i - count / 2);
        wall.setLocalScale(...WALL_SIZE);
        wall.addComponent('render', { type: 'box' });
        stage.app.root.addChild(wall);
        return wall;
    });
    return { walls, ...await makeBreakable(stage, walls, { profile: 'stone', ...properties }) };
}

/** Each hit is the first on a wall that has been reset, which is the dearest: it also makes the wall's bodies. */
async function measureHole(_, { pieces }) {
    const room = await createWalls(1, { breakage: 'partial', pieces, maxHealth: pieces * 10 });
    const [entity] = room.walls, wall = entity.script.destructibleComponent, { rigidbody } = room.app.systems;
    const calls = [], totals = [], outcome = { pieces: Infinity, blockedHoles: 0 };
    repeat(HITS, (i) => {
        const point = new Vec3(i % 17 - 8, 2, entity.getPosition().z + WALL_SIZE[2] / 2);
        repeat(2, room.frame);
        calls.push(time(() => wall.applyDamage(HOLE_PIECES * 10, { point, impulse: new Vec3(0, 0, -500) })));
        const hit = rigidbody.raycastFirst(point.clone().add(Vec3.BACK), point.clone().sub(Vec3.BACK));
        totals.push(calls.at(-1) + time(room.frame));
        outcome.blockedHoles += hit ? 1 : 0;
        outcome.pieces = Math.min(outcome.pieces, wall.debris.length);
        wall.reset();
    });
    const figures = { breakMs: median(calls), withNextFrameMs: median(totals), firstBreakMs: calls[0] };
    return { figures, outcome, settings: room.settings };
}

/** On the very same entities: two equal scenes differ by a third, through where they lie in memory. */
async function measureStanding() {
    const room = await createWalls(100, { pieces: 1000 }), times = { partial: [], whole: [] };
    const scripts = room.walls.map(({ script }) => script.destructibleComponent);
    for (let turn = 0; turn < 20; turn++) {
        for (const breakage of ['partial', 'whole']) {
            await Promise.all(scripts.map(script => Object.assign(script, { breakage }).prepare()));
            // A whole prop has its hulls made ready, 16 in a frame.
            repeat(100, room.frame);
            times[breakage].push(timeInTurns([room.frame], 2, 64)[0]);
        }
    }
    const figures = { partialUs: median(times.partial), wholeUs: median(times.whole) };
    return { figures, outcome: room.describe(), settings: room.settings };
}

const PLUGIN = { runners: ['plugin'], loadRunner: () => null };

export const STRUCTURE_SCENARIOS = {
    hole1000: { ...PLUGIN, measure: measureHole, options: { pieces: 1000 } },
    hole100: { ...PLUGIN, measure: measureHole, options: { pieces: 100 } },
    walls: { ...PLUGIN, measure: measureStanding }
};
