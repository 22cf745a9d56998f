// A street along X: a floor of mesh tiles, scenery behind it, and a row of props with nothing set but a preset.
import { Vec3 } from 'playcanvas';
import { boundsOf } from './props.mjs';
import { CollisionHitSender, DestructibleComponent, ProjectileHitSender } from './scripts/instanced-physics.mjs';

/** Metres: between two props, which is also the side of a tile. */
const SPACING = 8;
/** How many tiles lie to each side of the row of props, and beyond its ends. */
const TILES_AROUND = 2;
/** A model that is longer than this many metres is in other units, and is scaled down. */
const MAX_LENGTH = 4.5;
const CAR_HALF = new Vec3(0.9, 0.6, 2);
const CAR_SPEED = 14;

/** Leaves the street in `kept.street`, and resolves to a description of each prop. */
export async function buildStreet(stage, { models, floor, scenery }) {
    const { camera, loadContainer, kept } = stage;
    camera.camera.clearColor.set(0.55, 0.7, 0.85);
    camera.camera.nearClip = 0.02;
    // Glass materials refract the scene's colour map.
    camera.camera.requestSceneColorMap(true);
    // What flies beyond the tiles lands a step lower.
    const ground = { collision: { halfExtents: new Vec3(500, 1, 500) }, rigidbody: { friction: 1 } };
    stage.addEntity({ position: [0, -2, 0] }, ground);
    pave(stage, await loadContainer(floor), models.length);
    for (const fixture of await Promise.all(scenery.map(loadContainer))) {
        models.forEach((_, i) => addFixture(stage, fixture, { position: [(i + 0.5) * SPACING, 0, -3] }));
    }
    kept.street = [];
    for (const [i, { file, profile }] of models.entries()) {
        kept.street.push(new Lot(stage, await loadContainer(file), profile, i * SPACING));
    }
    const describe = async ({ prop, half }) => ({ isReady: await prop.prepare(), height: half.y * 2 });
    return Promise.all(kept.street.map(describe));
}

/** The tiles' tops are at height 0. */
function pave(stage, tile, lots) {
    const probe = tile.instantiateRenderEntity(), bounds = boundsOf(probe), factor = SPACING / 2 / bounds.halfExtents.x;
    probe.destroy();
    for (let x = -TILES_AROUND; x < lots + TILES_AROUND; x++) {
        for (let z = -TILES_AROUND; z <= TILES_AROUND; z++) {
            const position = [x * SPACING, -bounds.getMax().y, z * SPACING];
            addFixture(stage, tile, { position, scale: [factor, 1, factor] });
        }
    }
}

function addFixture({ addEntity }, container, pose) {
    const render = container.renders[0], materials = container.materials.map(({ resource }) => resource);
    const entity = addEntity(pose, { render: { asset: render }, collision: { type: 'mesh', renderAsset: render } });
    entity.render.meshInstances.forEach((each, i) => (each.material = materials[i] ?? materials[0]));
    entity.addComponent('rigidbody', { friction: 0.9 });
}

function addScript(entity, type, properties) {
    return entity.addComponent('script').create(type, { properties });
}

/** One prop of the street, and the ways to break it. Each returns once the prop is destroyed, or has survived. */
class Lot {
    /** A sheet is stood up, as a window is. */
    constructor(stage, container, profile, x) {
        const entity = stage.addEntity(), model = container.instantiateRenderEntity();
        entity.addChild(model);
        const half = boundsOf(entity).halfExtents, length = 2 * Math.max(half.x, half.y, half.z);
        if (half.y === 0) entity.setEulerAngles(90, 0, 0);
        if (length > MAX_LENGTH) entity.setLocalScale(new Vec3(3, 3, 3).divScalar(length));
        const { center, halfExtents } = boundsOf(entity);
        entity.setPosition(x - center.x, halfExtents.y - center.y, -center.z);
        this.stage = stage;
        this.half = halfExtents;
        this.center = new Vec3(x, halfExtents.y, 0);
        this.prop = addScript(entity, DestructibleComponent, { profile, sound: 'none' });
    }

    watch() {
        const { camera } = this.stage, size = this.half.length();
        camera.setPosition(new Vec3(2.3, 0.9, 2).mulScalar(size).add(this.center));
        camera.lookAt(this.center.x, this.center.y * 0.7, -size * 0.5);
    }

    /** At a spot of the prop that a gun can see, off its middle. */
    shoot() {
        const { addEntity, sim, stepUntil } = this.stage, { center, half, prop } = this;
        const spots = Array.from({ length: 99 }, (_, i) =>
            new Vec3(Math.cos(i + 2) * i / 99 - 0.2, Math.sin(i + 2) * i / 99 + 0.2, 0).mul(half).add(center));
        const muzzle = spots.map(spot => spot.add(new Vec3(0, 0, half.z + 2))).find(spot =>
            sim.raycastFirst(spot, new Vec3(spot.x, spot.y, -half.z - 1))?.prop === prop);
        for (let shots = 0; shots < 20 && !this.isDestroyed(); shots++) {
            addScript(addEntity({ position: muzzle.toArray() }), ProjectileHitSender);
            stepUntil(() => this.isDestroyed(), 8);
        }
    }

    /** The car glides just above the ground. */
    drive() {
        const { addEntity, stepUntil } = this.stage, { center, half } = this;
        this.car = addEntity({ position: [center.x, CAR_HALF.y + 0.005, half.z + CAR_HALF.z + 1] }, {
            collision: { halfExtents: CAR_HALF },
            rigidbody: { type: 'dynamic', mass: 1200, friction: 0, angularFactor: Vec3.ZERO }
        });
        this.car.rigidbody.linearFactor = new Vec3(1, 0, 1);
        addScript(this.car, CollisionHitSender, { damagePerUnit: 30 });
        this.car.rigidbody.linearVelocity = new Vec3(0, 0, -CAR_SPEED);
        stepUntil(() => this.isDestroyed(), 30);
    }

    blast() {
        const { center, half } = this;
        this.stage.sim.explode(new Vec3(center.x - half.x / 2, 0.1, half.z + 0.3), 3, { damage: 400, speed: 6 });
    }

    isDestroyed() {
        return this.prop.state === 'destroyed';
    }

    /** Call in the frame of the break. */
    notePieces() {
        const { instances } = this.stage.sim;
        this.starts = new Map(this.prop.debris.map(id => [id, [instances.getPosition(id), instances.getRotation(id)]]));
    }

    /** Takes the car away, before it leaves the street, and waits for the pieces. Returns what has become of them. */
    settle() {
        const { sim: { instances }, stepUntil } = this.stage, { center, half, prop } = this;
        this.car?.destroy();
        this.car = null;
        const inStreet = () =>
            prop.debris.filter(id => instances.getPosition(id).distance(center) < SPACING * TILES_AROUND);
        const isAtRest = stepUntil(() => inStreet().every(id => instances.getState(id) === 'stored'), 450);
        const upper = [...this.starts].filter(([, [start]]) => start.y > half.y);
        const standing = upper.filter(([id, [start, rotation]]) => instances.getState(id) &&
            instances.getPosition(id).distance(start) < half.y / 3 &&
            Math.abs(instances.getRotation(id).dot(rotation)) > 0.99);
        return {
            state: prop.state,
            pieces: this.starts.size,
            lost: Math.max(this.starts.size - prop.debris.length, 0),
            underFloor: inStreet().filter(id => instances.getPosition(id).y < -0.1).length,
            standingShare: standing.length / upper.length,
            isAtRest
        };
    }
}
