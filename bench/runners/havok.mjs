import { readFileSync } from 'node:fs';
import { NullEngine } from '@babylonjs/core/Engines/nullEngine.js';
import { Matrix, Quaternion, Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { CreateBox } from '@babylonjs/core/Meshes/Builders/boxBuilder.js';
import '@babylonjs/core/Meshes/thinInstanceMesh.js';
import { TransformNode } from '@babylonjs/core/Meshes/transformNode.js';
import { Logger } from '@babylonjs/core/Misc/logger.js';
import '@babylonjs/core/Physics/joinedPhysicsEngineComponent.js';
import { PhysicsMotionType } from '@babylonjs/core/Physics/v2/IPhysicsEnginePlugin.js';
import { PhysicsBody } from '@babylonjs/core/Physics/v2/physicsBody.js';
import { PhysicsShapeBox } from '@babylonjs/core/Physics/v2/physicsShape.js';
import { HavokPlugin } from '@babylonjs/core/Physics/v2/Plugins/havokPlugin.js';
import { Scene } from '@babylonjs/core/scene.js';
import loadHavok from '@babylonjs/havok';
import { DT, FLOOR_HALF_SIZE, FRICTION, GRAVITY, MASS } from '../support/constants.mjs';

/** Thin instances of one mesh with one shared shape. A frame steps and writes their matrices, and draws nothing. */
export async function createWorld(boxes) {
    const scene = await createPhysicsScene();
    addFloor(scene);
    const physics = scene.getPhysicsEngine();
    const matrices = new Float32Array(16 * boxes.count);
    return {
        settings: { doNotSyncBoundingInfo: true },
        spawn: () => addBoxes(scene, boxes, matrices),
        // Babylon has no public call that steps without rendering.
        frame: () => physics._step(DT),
        readPositions: () => matrices.filter((_, i) => i % 16 >= 12 && i % 16 < 15)
    };
}

async function createPhysicsScene() {
    const wasmBinary = readFileSync(new URL(import.meta.resolve('@babylonjs/havok/lib/esm/HavokPhysics.wasm')));
    Logger.LogLevels = Logger.WarningLogLevel | Logger.ErrorLogLevel;
    const scene = new Scene(new NullEngine());
    scene.enablePhysics(new Vector3(0, GRAVITY, 0), new HavokPlugin(true, await loadHavok({ wasmBinary })));
    return scene;
}

function boxShape(scene, centre, extents) {
    const shape = new PhysicsShapeBox(centre, Quaternion.Identity(), extents, scene);
    shape.material = { friction: FRICTION, restitution: 0 };
    return shape;
}

function addFloor(scene) {
    const body = new PhysicsBody(new TransformNode('floor', scene), PhysicsMotionType.STATIC, false, scene);
    body.shape = boxShape(scene, new Vector3(0, -1, 0), new Vector3(2 * FLOOR_HALF_SIZE, 2, 2 * FLOOR_HALF_SIZE));
}

function addBoxes(scene, boxes, matrices) {
    const { size } = boxes;
    writeMatrices(boxes, matrices);
    const mesh = CreateBox('box', { size }, scene);
    mesh.doNotSyncBoundingInfo = true;
    mesh.thinInstanceSetBuffer('matrix', matrices, 16, false);

    // Mass by density saves a second pass over the bodies.
    const shape = boxShape(scene, Vector3.Zero(), new Vector3(size, size, size));
    shape.density = MASS / size ** 3;
    new PhysicsBody(mesh, PhysicsMotionType.DYNAMIC, false, scene).shape = shape;
}

function writeMatrices({ count, positions, rotations }, matrices) {
    const scale = Vector3.One();
    const position = new Vector3();
    const rotation = new Quaternion();
    const matrix = new Matrix();
    for (let i = 0; i < count; i++) {
        Vector3.FromArrayToRef(positions, 3 * i, position);
        Quaternion.FromArrayToRef(rotations, 4 * i, rotation);
        Matrix.ComposeToRef(scale, rotation, position, matrix).copyToArray(matrices, 16 * i);
    }
}
