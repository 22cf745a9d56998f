import { Vec3 } from 'playcanvas';
import { DT } from '../support/constants.mjs';
import { collectGarbage } from '../support/memory.mjs';
import { mean, median, repeat, time, timeInTurns } from '../support/timing.mjs';

const BREAKS = 200;
/** Under the floor, so that pieces fly up as well as out, at this many metres a second. */
const ORIGIN = new Vec3(0, -2, 0);
const SPEED = 6;

/** Among the props, just above the floor. */
const GRENADE_ORIGIN = new Vec3(0, 0.1, 0);
const GRENADE_SPEED = 8;

const loadRunner = async name => (await import(`../props/${name}.mjs`)).createRoom;
const loadYard = async () => (await import('../props/grenade.mjs')).createYard;

function countPieces(room) {
    const heights = room.readHeights();
    return { ...room.describe(), pieces: heights.length, underFloor: heights.filter(y => !(y > -0.1)).length };
}

/** The plugin makes its bodies in the frame that follows, so the break is also timed with that frame. */
async function measureBreak(createRoom, options) {
    const room = await createRoom(1, options), calls = [], totals = [];
    let outcome;
    repeat(BREAKS, () => {
        repeat(2, room.frame);
        calls.push(time(room.breakOne));
        totals.push(calls.at(-1) + time(room.frame));
        outcome = countPieces(room);
        room.resetOne();
    });
    const figures = { breakMs: median(calls), withNextFrameMs: median(totals), firstBreakMs: calls[0] };
    return { figures, outcome, settings: room.settings };
}

/** The stage has a shadow pass and a forward pass. */
async function measureDraws(createRoom) {
    const room = await createRoom(24);
    room.blast(ORIGIN, SPEED);
    repeat(5, room.frame);
    return {
        figures: { drawsInAPass: Math.ceil(room.countDraws() / 2) },
        outcome: countPieces(room),
        settings: room.settings
    };
}

/** It is the first break of the process, as the first of a game is. The first frame includes the call. */
async function measureBlast(createRoom, { count, simulation }) {
    const room = await createRoom(count, { simulation });
    return followBlast(room, count, () => room.blast(ORIGIN, SPEED), 5);
}

async function measureGrenade(createYard, { simulation }) {
    const yard = await createYard(simulation);
    return followBlast(yard, yard.count, () => yard.blast(GRENADE_ORIGIN, GRENADE_SPEED), 1.5);
}

async function followBlast(room, props, blast, seconds) {
    repeat(60, room.frame);
    await collectGarbage();
    const callMs = time(blast), frames = [callMs + time(room.frame)];
    repeat(Math.round(seconds / DT) - 1, () => frames.push(time(room.frame)));
    const figures = { worstFrameMs: Math.max(...frames), firstFrameMs: frames[0], callMs, meanFrameMs: mean(frames) };
    return { figures, outcome: { props, ...countPieces(room) }, settings: room.settings };
}

async function compareFrames(rooms, warmUpFrames) {
    for (const room of Object.values(rooms)) repeat(warmUpFrames, room.frame);
    const times = timeInTurns(Object.values(rooms).map(room => room.frame), 5, 100), [first] = Object.values(rooms);
    const figures = Object.fromEntries(Object.keys(rooms).map((name, i) => [name, times[i]]));
    return { figures, outcome: first.describe(), settings: first.settings };
}

/** On the very same entities: two equal rooms differ by a third, through where they lie in memory. */
async function measureIntact(createRoom) {
    const room = await createRoom(1000), withScript = [], without = [];
    const timeFrames = async () => {
        // New props finish loading in their first frames, and the code for that is compiled while the garbage goes.
        repeat(16, room.frame);
        await collectGarbage();
        return timeInTurns([room.frame], 1, 8)[0];
    };
    for (let turn = 0; turn < 30; turn++) {
        withScript.push(await timeFrames());
        room.removeScripts();
        without.push(await timeFrames());
        await room.addScripts();
    }
    const figures = { frameUs: median(withScript), frameWithoutScriptUs: median(without) };
    return { figures, outcome: room.describe(), settings: room.settings };
}

/** Bullet takes two seconds to put a body to sleep. */
async function measureSleeping(createRoom) {
    const sleepingUs = await createRoom(100, { type: 'dynamic' });
    return compareFrames({ sleepingUs, staticUs: await createRoom(100) }, 4 / DT);
}

const PLUGIN = { runners: ['plugin'], loadRunner };
const BOTH = { runners: ['plugin', 'stock'], loadRunner };
const GRENADE = { runners: ['plugin'], loadRunner: loadYard, measure: measureGrenade };

/** Debris is on 'fast', its default, unless the name says 'shared'. */
export const DESTRUCTION_SCENARIOS = {
    'break': { ...BOTH, measure: measureBreak },
    'draws': { ...BOTH, measure: measureDraws },
    'blast40': { ...BOTH, measure: measureBlast, options: { count: 40 } },
    'blast400': { ...PLUGIN, measure: measureBlast, options: { count: 400 } },
    'grenade': { ...GRENADE, options: { simulation: 'fast' } },
    'intact': { ...PLUGIN, measure: measureIntact },
    'sleeping': { ...PLUGIN, measure: measureSleeping },
    'shared-break': { ...PLUGIN, measure: measureBreak, options: { simulation: 'shared' } },
    'shared-blast40': { ...PLUGIN, measure: measureBlast, options: { count: 40, simulation: 'shared' } },
    'shared-blast400': { ...PLUGIN, measure: measureBlast, options: { count: 400, simulation: 'shared' } },
    'shared-grenade': { ...GRENADE, options: { simulation: 'shared' } }
};
