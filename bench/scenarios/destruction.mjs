import { Vec3 } from 'playcanvas';
import { DT } from '../support/constants.mjs';
import { collectGarbage } from '../support/memory.mjs';
import { mean, median, repeat, time, timeInTurns } from '../support/timing.mjs';

const BREAKS = 200;
/** Under the floor, so that pieces fly up as well as out, at this many metres a second. */
const ORIGIN = new Vec3(0, -2, 0);
const SPEED = 6;

const loadRunner = async name => (await import(`../props/${name}.mjs`)).createRoom;

function countPieces(room) {
    const heights = room.readHeights();
    return { ...room.describe(), pieces: heights.length, underFloor: heights.filter(y => !(y > -0.1)).length };
}

/** The plugin makes its bodies in the frame that follows, so the break is also timed with that frame. */
async function measureBreak(createRoom) {
    const room = await createRoom(1), calls = [], totals = [];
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
async function measureBlast(createRoom, { count }) {
    const room = await createRoom(count);
    repeat(60, room.frame);
    await collectGarbage();
    const callMs = time(() => room.blast(ORIGIN, SPEED)), frames = [callMs + time(room.frame)];
    repeat(5 / DT - 1, () => frames.push(time(room.frame)));
    const figures = { worstFrameMs: Math.max(...frames), firstFrameMs: frames[0], callMs, meanFrameMs: mean(frames) };
    return { figures, outcome: { crates: count, ...countPieces(room) }, settings: room.settings };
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
    const timeFrames = () => collectGarbage().then(() => timeInTurns([room.frame], 1, 8)[0]);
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
    return compareFrames({ sleepingUs: await createRoom(100, 'dynamic'), staticUs: await createRoom(100) }, 4 / DT);
}

const BOTH = ['plugin', 'stock'];

export const DESTRUCTION_SCENARIOS = {
    break: { runners: BOTH, loadRunner, measure: measureBreak },
    draws: { runners: BOTH, loadRunner, measure: measureDraws },
    blast40: { runners: BOTH, loadRunner, measure: measureBlast, options: { count: 40 } },
    blast400: { runners: ['plugin'], loadRunner, measure: measureBlast, options: { count: 400 } },
    intact: { runners: ['plugin'], loadRunner, measure: measureIntact },
    sleeping: { runners: ['plugin'], loadRunner, measure: measureSleeping }
};
