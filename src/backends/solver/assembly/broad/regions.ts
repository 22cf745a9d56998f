// The solver holds only those resting instances that are near what moves. Space is cut into regions: cubes of 1 m, 2 m,
// 4 m and so on. A moving body asks for the resting instances of each region of its own size that it enters, unless the
// region is live already.
import { RegionRow } from '../../layout';
import { Body, BodyFlag } from '../data/body';
import { MOVING_LISTS, environment, movingList, regionRows } from '../data/world';
import { absolute, add, greatestOf, splat, sub, withW, xOf } from '../math/simd';
import { scale } from '../math/vector';
import { KEY_SET_BYTES, KeySet, cellOf, keyOfCell } from '../store/key-set';

/** A static body that spans more regions of one size than this is simply taken to be in a live one. */
const MAX_REGIONS_TESTED = 64;
/** Metres that a hit may send a body in any direction, for each step by which answers are late. */
const SLACK_PER_STEP: f32 = 0.05;

const enum Visit { Request, Mark, Test }

const liveRegions = changetype<KeySet>(memory.data(KEY_SET_BYTES));
/** A bit for each size that has a live region. */
let liveSizes = 0;

/** Makes the regions around a dynamic body live. */
export function requestRegionsOf(body: Body): void {
    visitRegionsOf(body, Visit.Request);
}

export function touchesLiveRegion(center: v128, half: v128): bool {
    for (let sizes = liveSizes; sizes !== 0; sizes &= sizes - 1) {
        if (visitRegions(center, half, ctz(sizes), Visit.Test)) return true;
    }
    return false;
}

/** Forgets the regions that no awake body is in. */
export function expireRegions(): void {
    startAfresh(Visit.Mark);
}

export function requestAllRegions(): void {
    startAfresh(Visit.Request);
}

function startAfresh(visit: Visit): void {
    liveRegions.clear();
    liveSizes = 0;
    for (let n = 0; n < MOVING_LISTS; n++) {
        for (let i = 0, list = movingList(n); i < list.size; i++) {
            const body = list.at(i);
            if (body.isDynamic && !body.has(BodyFlag.Unpaired)) visitRegionsOf(body, visit);
        }
    }
}

/** The regions are large enough for the body's way to meet two on each axis at most. */
function visitRegionsOf(body: Body, visit: Visit): void {
    const lead = environment.leadSteps, ahead = scale(body.nextMotion, lead / 2);
    const half = add(add(body.fatHalf, absolute(ahead)), splat(lead * SLACK_PER_STEP));
    const size = 32 - clz(<i32>(xOf(greatestOf(withW(half, 0))) * 3));
    visitRegions(add(body.fatCenter, ahead), half, size, visit);
}

/** Returns whether a test has found a live region. */
function visitRegions(center: v128, half: v128, size: i32, visit: Visit): bool {
    const side = <f32>(1 << size);
    const low = cellOf(sub(center, half), side), high = cellOf(add(center, half), side);
    let visited = 0;
    for (let x = i32x4.extract_lane(low, 0); x <= i32x4.extract_lane(high, 0); x++) {
        for (let y = i32x4.extract_lane(low, 1); y <= i32x4.extract_lane(high, 1); y++) {
            for (let z = i32x4.extract_lane(low, 2); z <= i32x4.extract_lane(high, 2); z++) {
                const key = keyOfCell(x, y, z, size);
                if (visit === Visit.Test) {
                    if (++visited > MAX_REGIONS_TESTED || liveRegions.has(key)) return true;
                } else if (liveRegions.add(key)) {
                    liveSizes |= 1 << size;
                    if (visit === Visit.Request) request(i32x4(x, y, z, 0), side);
                }
            }
        }
    }
    return false;
}

function request(cell: v128, side: f32): void {
    const center = scale(add(f32x4.convert_i32x4_s(cell), splat(0.5)), side);
    v128.store(regionRows.extend(RegionRow.Words), withW(center, side / 2));
}
