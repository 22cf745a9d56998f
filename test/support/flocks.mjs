// Flock scenes and measures, which tests and benchmarks share. Points are flat arrays of x, y, z.
import { setTimeout } from 'node:timers/promises';
import * as pc from 'playcanvas';
import { FlockManager } from '../../dist/instanced-physics.mjs';

export function addFlock(app, properties = {}, { Type = FlockManager, entity = new pc.Entity('flock', app) } = {}) {
    if (!entity.parent) app.root.addChild(entity);
    return entity.addComponent('script').create(Type, { properties });
}

/** The workers of each flock that has some. */
export function workerPoolsOf(sim) {
    return sim.runtime.flocks.members.flatMap(({ scheduler }) => scheduler.pool ?? []);
}

/** Waits until every worker has started and has answered, so that the next frame finds it on time. */
export async function workersIdle(sim) {
    while (workerPoolsOf(sim).some(pool => !pool.ready || (pool.busy && !pool.result))) await setTimeout(1);
}

/** Positions and velocities, in the order of `ids`. */
export function readAgents(flock, ids = flock.getAgents()) {
    const positions = new Float64Array(ids.length * 3), velocities = new Float64Array(ids.length * 3);
    const out = new pc.Vec3();
    ids.forEach((id, i) => {
        flock.getPosition(id, out).toArray(positions, i * 3);
        flock.getVelocity(id, out).toArray(velocities, i * 3);
    });
    return { positions, velocities };
}

export function writeAgents(flock, { positions, velocities }) {
    const value = new pc.Vec3();
    for (let id = 0; id < positions.length / 3; id++) {
        flock.setPosition(id, value.fromArray(positions, id * 3));
        flock.setVelocity(id, value.fromArray(velocities, id * 3));
    }
}

export function centreOf(points) {
    const sum = new pc.Vec3(), point = new pc.Vec3();
    for (let at = 0; at < points.length; at += 3) sum.add(point.fromArray(points, at));
    return sum.mulScalar(3 / points.length);
}

/** By brute force, the offsets of the neighbours of up to `samples` agents. */
function neighbourhoods(p, radius, samples) {
    const count = p.length / 3, stride = Math.ceil(count / samples);
    return Array.from({ length: Math.ceil(count / stride) }, (_, i) => {
        const self = i * stride * 3, others = [];
        for (let at = 0; at < p.length; at += 3) {
            const x = p[at] - p[self], y = p[at + 1] - p[self + 1], z = p[at + 2] - p[self + 2];
            if (at !== self && x * x + y * y + z * z < radius * radius) others.push(at);
        }
        return { self, others };
    });
}

export function meanNeighbours(positions, radius, samples = 400) {
    const all = neighbourhoods(positions, radius, samples);
    return all.reduce((sum, { others }) => sum + others.length, 0) / all.length;
}

/** The mean cosine between an agent's heading and a neighbour's: 1 if all agree, and 0 if they are unrelated. */
export function localPolarisation({ positions, velocities }, radius, samples = 400) {
    const heading = at => new pc.Vec3().fromArray(velocities, at).normalize();
    const cosines = neighbourhoods(positions, radius, samples).filter(({ others }) => others.length > 0).map(
        ({ self, others }) => others.reduce((sum, at) => sum + heading(at).dot(heading(self)), 0) / others.length
    );
    return cosines.reduce((sum, cosine) => sum + cosine, 0) / cosines.length;
}
