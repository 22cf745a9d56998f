// Bodies of each shape, floors of each kind, and the measures by which tests judge how the first lie on the second.
import * as pc from 'playcanvas';
import { range, v3 } from './game.mjs';
import { makeMesh, renderAsset, rockMesh, verticesOf } from './meshes.mjs';

export const UP = v3(0, 1, 0);
export const DOWN = v3(0, -1, 0);
/** Settings with which instances pass through each other. */
export const LONERS = Object.freeze({ collisionGroup: 64, collisionMask: 0xffff - 64 });

const largest = ({ x, y, z }) => Math.max(Math.abs(x), Math.abs(y), Math.abs(z));
const radiusOf = ({ x, z }) => Math.max(Math.abs(x), Math.abs(z)) / 2;

/** By primitive: how far it reaches along a unit vector of its own frame, at a scale. A capsule is 2 m long. */
const REACHES = {
    box: (d, size) => (Math.abs(d.x * size.x) + Math.abs(d.y * size.y) + Math.abs(d.z * size.z)) / 2,
    sphere: (d, size) => largest(size) / 2,
    capsule: (d, size) => radiusOf(size) + Math.abs(d.y) * Math.max(Math.abs(size.y) - radiusOf(size), 0),
    cylinder: (d, size) => radiusOf(size) * Math.hypot(d.x, d.z) + Math.abs(d.y * size.y) / 2
};

export const SHAPES = [...Object.keys(REACHES), 'hull'];

/** The instances of one actor, with their true geometry. */
export class Bodies {
    /** @param shape - One of `SHAPES`, or a mesh whose hull is the shape. */
    constructor(game, shape, properties = {}) {
        this.game = game;
        this.shape = shape;
        this.ids = [];
        this.mesh = shape in REACHES ? null : shape === 'hull' ? rockMesh(game.app) : shape;
        this.actor = this.mesh
            ? game.addActor({ shape: 'convexHull', ...properties }, { meshes: [this.mesh] })
            : game.addActor({ shape, ...properties }, { type: shape });
    }

    /** @param size - A scale, or one factor for all axes. */
    spawn(position, size = 1, options = {}) {
        const scale = typeof size === 'number' ? v3(size, size, size) : size;
        const id = this.actor.spawn({ position, scale, ...options });
        this.ids.push(id);
        return id;
    }

    /** A function that gives the greatest coordinate of an instance along a unit vector, in its present pose. */
    extentOf(id) {
        const { instances } = this.game, position = instances.getPosition(id);
        const rotation = instances.getRotation(id), scale = instances.getScale(id), inverse = rotation.clone().invert();
        if (!this.mesh) return d => position.dot(d) + REACHES[this.shape](inverse.transformVector(d), scale);
        const vertices = verticesOf(this.mesh, new pc.Mat4().setTRS(v3(), rotation, scale));
        return d => position.dot(d) + vertices.reduce((best, vertex) => Math.max(best, vertex.dot(d)), -Infinity);
    }

    /** The height of each instance's lowest point. */
    bottoms() {
        return this.ids.map(id => -this.extentOf(id)(DOWN));
    }
}

export function randomDirection(random) {
    const y = 2 * random() - 1, angle = 2 * Math.PI * random(), across = Math.sqrt(1 - y * y);
    return v3(across * Math.cos(angle), y, across * Math.sin(angle));
}

export function randomRotation(random) {
    return new pc.Quat().setFromAxisAngle(randomDirection(random), 360 * random());
}

/** Places in rows about the origin, as `[x, z]`. */
export function lattice(count, spacing) {
    const side = Math.ceil(Math.sqrt(count)), place = i => (i - (side - 1) / 2) * spacing;
    return range(count).map(i => [place(i % side), place(Math.floor(i / side))]);
}

/** A square of `cells` by `cells`, each of two triangles, about the origin. */
export function gridMesh(app, cells, cellSize, heightAt = () => 0) {
    const side = cells + 1, place = i => (i - cells / 2) * cellSize, positions = [], indices = [];
    for (let i = 0; i < side * side; i++) {
        const column = i % side, row = Math.floor(i / side);
        positions.push(place(column), heightAt(place(column), place(row)), place(row));
        if (column < cells && row < cells) indices.push(i, i + side, i + 1, i + 1, i + side, i + side + 1);
    }
    return makeMesh(app, positions, indices);
}

export function addMeshCollider(game, mesh, { convexHull = false, ...options } = {}) {
    const collision = { type: 'mesh', renderAsset: renderAsset(game.app, [mesh].flat()).id, convexHull };
    return game.addBody({ collision, ...options });
}

/** Level floors at y = 0, 60 m wide. */
export const FLOORS = {
    'a box': (game, options) => game.addBox([0, -1, 0], [30, 1, 30], options),
    'a mesh': (game, options) => addMeshCollider(game, gridMesh(game.app, 60, 1), options)
};

export const countAwake = ({ instances }, ids) =>
    ids.filter(id => instances.getState(id) === 'dynamic' && !instances.isSleeping(id)).length;

export const countBelow = (game, ids, height) => ids.filter(id => !(game.at(id).y > height)).length;

export const topSpeed = ({ instances }, ids) => Math.max(...ids.map(id => instances.getLinearVelocity(id).length()));

/** The greatest value that `measure` has after any of some frames. */
export function peakOver(game, frames, measure) {
    return Math.max(...range(frames).map(() => game.frames() ?? measure()));
}
