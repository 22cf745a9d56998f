// The plugin's rules as well-made plain JavaScript: typed arrays, sorted by cell, with no cap on neighbours and no
// allocation. It has only what the scenes use, so it is spared the engine, rotated bounds and other kinds of obstacle.
import { DT } from '../../support/constants.mjs';
import { SortedGrid, WORDS } from './plain-grid.mjs';

const [MIN_SPEED, CRUISE, MAX_SPEED, ACCELERATION, LOOK_AHEAD, CLEARANCE] = [1, 2, 3, 15, 0.6, 0.15];
const MARGIN = CRUISE * LOOK_AHEAD / 4;
const SMOOTHING = 1 - Math.exp(-DT / 0.08);
const VIEW = -(Math.cos(Math.PI * 300 / 360) ** 2);

/** The agent that is being stepped. */
const place = new Float64Array(3), velocity = new Float64Array(3), force = new Float64Array(3);

/** The perception radius is 1. A step ends by writing the instance buffer. */
export function createFlock({ count, half, spheres, weights, start }) {
    const grid = new SortedGrid(count), next = new Float32Array(count * WORDS), drawn = next.slice();
    const rules = { separation: 0.17 * (weights.separationWeight ?? 1), cohesion: weights.cohesionWeight ?? 1 };
    const balls = Float64Array.from(spheres.flatMap(({ center, radius }) => [...center, radius + CLEARANCE]));
    let steps = 0;
    const write = ({ positions, velocities }) => {
        for (let i = 0; i < count; i++) {
            next.set([...positions.slice(i * 3, i * 3 + 3), i, ...velocities.slice(i * 3, i * 3 + 3)], i * WORDS);
        }
        grid.sort(next);
    };
    write(start);
    return {
        settings: weights,
        step() {
            for (let row = 0; row < count * WORDS; row += WORDS) {
                sense(grid, row, rules);
                steer(grid.rows[row + 3] + (steps >> 4) * count, half);
                move(grid.rows, next, row, half);
                avoid(next, row, balls);
            }
            steps++;
            grid.sort(next);
            drawn.set(grid.rows);
        },
        read: () => ({ positions: grid.rows.filter((_, i) => i % WORDS < 3) }),
        write
    };
}

function sense(grid, row, { separation, cohesion }) {
    const { rows: f, runs } = grid, runsEnd = grid.listRuns(row);
    const x = place[0] = f[row], y = place[1] = f[row + 1], z = place[2] = f[row + 2];
    const vx = velocity[0] = f[row + 4], vy = velocity[1] = f[row + 5], vz = velocity[2] = f[row + 6];
    const speed = Math.sqrt(vx * vx + vy * vy + vz * vz + 1e-30), hx = vx / speed, hy = vy / speed, hz = vz / speed;
    let crowd = 0, towardX = 0, towardY = 0, towardZ = 0;
    let closeX = 0, closeY = 0, closeZ = 0, flowX = 0, flowY = 0, flowZ = 0;
    for (let run = 0; run < runsEnd; run += 2) {
        for (let other = runs[run], end = runs[run + 1]; other < end; other += WORDS) {
            const dx = f[other] - x, dy = f[other + 1] - y, dz = f[other + 2] - z;
            const distance2 = dx * dx + dy * dy + dz * dz, weight = 1 - distance2;
            if (weight <= 0) continue;
            const ahead = dx * hx + dy * hy + dz * hz;
            if (ahead * Math.abs(ahead) < VIEW * distance2) continue;
            const push = weight * weight / (distance2 + 0.02);
            crowd += weight;
            towardX += dx * weight;
            towardY += dy * weight;
            towardZ += dz * weight;
            closeX += dx * push;
            closeY += dy * push;
            closeZ += dz * push;
            flowX += f[other + 4] * weight;
            flowY += f[other + 5] * weight;
            flowZ += f[other + 6] * weight;
        }
    }
    const pull = cohesion / Math.max(crowd, 1), flow = Math.sqrt(flowX * flowX + flowY * flowY + flowZ * flowZ + 1e-30);
    force[0] = towardX * pull - closeX * separation + flowX / flow - hx;
    force[1] = towardY * pull - closeY * separation + flowY / flow - hy;
    force[2] = towardZ * pull - closeZ * separation + flowZ / flow - hz;
}

const lengthOf = v => Math.sqrt(v[0] * v[0] + v[1] * v[1] + v[2] * v[2] + 1e-30);

/** Adds wander, the walls and cruising. */
function steer(seed, half) {
    let bits = Math.imul(seed, 0x9e3779b1);
    bits = Math.imul(bits ^ (bits >>> 16), 0x7feb352d);
    for (let i = 0; i < 3; i++) force[i] += (bits << i * 10 >> 22) / 5120;
    const limit = 1 / Math.max(lengthOf(force), 1), speed = lengthOf(velocity), inner = half - MARGIN;
    for (let i = 0; i < 3; i++) {
        const ahead = place[i] + velocity[i] * LOOK_AHEAD, over = ahead - Math.min(Math.max(ahead, -inner), inner);
        force[i] = force[i] * limit - over * 2 / MARGIN + velocity[i] * (CRUISE - speed) / MAX_SPEED / speed;
    }
}

function move(rows, next, row, half) {
    const power = ACCELERATION / Math.max(lengthOf(force), 1);
    for (let i = 0, at = row + 8; i < 3; i++, at++) {
        next[at] = rows[at] + (force[i] * power - rows[at]) * SMOOTHING;
        velocity[i] += next[at] * DT;
    }
    const speed = lengthOf(velocity), factor = Math.min(Math.max(speed, MIN_SPEED), MAX_SPEED) / speed;
    for (let i = 0; i < 3; i++) {
        velocity[i] *= Math.abs(place[i] + velocity[i] * factor * DT) > half ? -factor : factor;
        next[row + i] = place[i] + velocity[i] * DT;
        next[row + 4 + i] = velocity[i];
    }
    next[row + 3] = rows[row + 3];
    next[row + 11] = (rows[row + 11] + speed * factor * DT) % 1;
}

/** Steers the agent around the spheres that it is closing on, and puts it outside one that it has entered. */
function avoid(next, row, balls) {
    for (let ball = 0; ball < balls.length; ball += 4) {
        for (let i = 0; i < 3; i++) force[i] = next[row + i] - balls[ball + i];
        const reach = balls[ball + 3] + MARGIN + MAX_SPEED * LOOK_AHEAD;
        if (force[0] * force[0] + force[1] * force[1] + force[2] * force[2] > reach * reach) continue;
        const distance = lengthOf(force), gap = distance - balls[ball + 3];
        const closing = -(force[0] * velocity[0] + force[1] * velocity[1] + force[2] * velocity[2]) / distance;
        const excess = closing - (gap - MARGIN) / LOOK_AHEAD, speed = lengthOf(velocity);
        const strength = Math.min(Math.max(excess, 0) / CRUISE, 1) * ACCELERATION * 4 * SMOOTHING;
        for (let i = 0; i < 3; i++) {
            next[row + 8 + i] += (force[i] / distance * 1.5 + velocity[i] * closing / speed / speed) * strength;
            next[row + i] -= force[i] / distance * Math.min(gap, 0);
        }
    }
}
