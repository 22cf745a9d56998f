import { loadWasmAmmo } from '../../test/support/ammo.mjs';
import { DT, FLOOR_HALF_SIZE, FRICTION, GRAVITY, MASS } from '../support/constants.mjs';

/** The least that Ammo can do: one shared shape, no motion states, and no pose read during the run. */
export async function createWorld(scene) {
    const ammo = await loadWasmAmmo();
    const world = createDynamicsWorld(ammo);
    addFloor(ammo, world);
    const bodies = [];
    return {
        settings: {},
        spawn: () => addBoxes(ammo, world, scene, bodies),
        frame: () => world.stepSimulation(DT, 1, DT),
        readPositions: () => Float32Array.from(bodies.flatMap(centreOf)),
        readRotations: () => Float32Array.from(bodies.flatMap(rotationOf)),
        describe: () => ({ awake: bodies.filter(body => body.isActive()).length })
    };
}

/** Of the same parts as the engine's world. */
function createDynamicsWorld(ammo) {
    const configuration = new ammo.btDefaultCollisionConfiguration();
    const world = new ammo.btDiscreteDynamicsWorld(
        new ammo.btCollisionDispatcher(configuration),
        new ammo.btDbvtBroadphase(),
        new ammo.btSequentialImpulseConstraintSolver(),
        configuration
    );
    world.setGravity(new ammo.btVector3(0, GRAVITY, 0));
    return world;
}

function boxInfo(ammo, mass, halfExtents) {
    const shape = new ammo.btBoxShape(new ammo.btVector3(...halfExtents));
    const inertia = new ammo.btVector3(0, 0, 0);
    shape.calculateLocalInertia(mass, inertia);
    const info = new ammo.btRigidBodyConstructionInfo(mass, null, shape, inertia);
    info.set_m_friction(FRICTION);
    return info;
}

function addFloor(ammo, world) {
    const body = new ammo.btRigidBody(boxInfo(ammo, 0, [FLOOR_HALF_SIZE, 1, FLOOR_HALF_SIZE]));
    body.getWorldTransform().getOrigin().setY(-1);
    world.addRigidBody(body);
}

function addBoxes(ammo, world, { size, count, positions: p, rotations: q }, bodies) {
    const info = boxInfo(ammo, MASS, [size / 2, size / 2, size / 2]);
    const transform = new ammo.btTransform();
    const origin = transform.getOrigin();
    const rotation = new ammo.btQuaternion(0, 0, 0, 1);
    for (let i = 0; i < count; i++) {
        origin.setValue(p[3 * i], p[3 * i + 1], p[3 * i + 2]);
        rotation.setValue(q[4 * i], q[4 * i + 1], q[4 * i + 2], q[4 * i + 3]);
        transform.setRotation(rotation);
        const body = new ammo.btRigidBody(info);
        body.setCenterOfMassTransform(transform);
        world.addRigidBody(body);
        bodies.push(body);
    }
}

function rotationOf(body) {
    const rotation = body.getWorldTransform().getRotation();
    return [rotation.x(), rotation.y(), rotation.z(), rotation.w()];
}

function centreOf(body) {
    const origin = body.getWorldTransform().getOrigin();
    return [origin.x(), origin.y(), origin.z()];
}
