// The broad phase of obstacles. They are culled against the box of a chunk of agents, and then against that of each
// block of the chunk, so that an agent tests only those that are close. A list holds obstacles' addresses.
import { Obstacle, Register } from '../layout';
import { add, address, integer, sub } from './lanes';
import { isAtMost } from './vector';

/** The start and the end of the list that has been selected. Each thread has its own copy of a global. */
export let listStart = 0;
export let listEnd = 0;

let chunkStart = 0;
let chunkEnd = 0;
let blockEnd = 0;

/** Returns whether any obstacle meets the box. */
export function cullForChunk(thread: i32, least: v128, most: v128): bool {
    selectAll();
    chunkStart = listEnd + thread * (listEnd - listStart) * 3;
    chunkEnd = blockEnd = cull(listStart, listEnd, chunkStart, least, most, false);
    return chunkEnd > chunkStart;
}

/** @param isTight - Whether to leave out the obstacles that meet the box only with their reach. */
export function cullForBlock(least: v128, most: v128, isTight: bool): void {
    blockEnd = cull(chunkStart, chunkEnd, chunkEnd, least, most, isTight);
}

/** @inline */
export function selectBlock(): void {
    listStart = chunkEnd;
    listEnd = blockEnd;
}

/** After a teleport, any obstacle may be near. */
export function selectAll(): void {
    listStart = address(Register.ObstacleLists);
    listEnd = listStart + (integer(Register.ListedObstacles) << 2);
}

/** Selects the obstacles that touch a box, which may be anywhere. The chunk's and the block's lists are kept. */
export function selectInBox(least: v128, most: v128): void {
    selectAll();
    listEnd = cull(listStart, listEnd, blockEnd, least, most, true);
    listStart = blockEnd;
}

/** Whether an obstacle's box, which includes its reach, meets another. @inline */
export function meetsBox(obstacle: i32, least: v128, most: v128): bool {
    const isBelow = isAtMost(v128.load(obstacle, Obstacle.Min * 4), most);
    return bool(i32(isBelow) & i32(isAtMost(least, v128.load(obstacle, Obstacle.Max * 4))));
}

/** As `meetsBox`, without the obstacle's reach. @inline */
export function touchesBox(obstacle: i32, least: v128, most: v128): bool {
    const reach = v128.load32_splat(obstacle, Obstacle.Reach * 4);
    return meetsBox(obstacle, add(least, reach), sub(most, reach));
}

/** @inline */
export function isNear(obstacle: i32, point: v128): bool {
    return meetsBox(obstacle, point, point);
}

/** Copies to `out` the obstacles of a list that meet a box. Returns where the copies end. */
function cull(at: i32, end: i32, out: i32, least: v128, most: v128, isTight: bool): i32 {
    for (; at < end; at += 4) {
        const obstacle = load<i32>(at);
        store<i32>(out, obstacle);
        out += i32(isTight ? touchesBox(obstacle, least, most) : meetsBox(obstacle, least, most)) << 2;
    }
    return out;
}
