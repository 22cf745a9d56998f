import { readFileSync } from 'node:fs';
import { NullEngine } from '@babylonjs/core/Engines/nullEngine.js';
import { Matrix, Quaternion, Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { CreateBox } from '@babylonjs/core/Meshes/Builders/boxBuilder.js';
import { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import { VertexData } from '@babylonjs/core/Meshes/mesh.vertexData.js';
import '@babylonjs/core/Meshes/thinInstanceMesh.js';
import { TransformNode } from '@babylonjs/core/Meshes/transformNode.js';
import { Logger } from '@babylonjs/core/Misc/logger.js';
import '@babylonjs/core/Physics/joinedPhysicsEngineComponent.js';
import { PhysicsMotionType } from '@babylonjs/core/Physics/v2/IPhysicsEnginePlugin.js';
import { PhysicsBody } from '@babylonjs/core/Physics/v2/physicsBody.js';
import { PhysicsShapeBox, PhysicsShapeConvexHull, PhysicsShapeMesh } from '@babylonjs/core/Physics/v2/physicsShape.js';
import { HavokPlugin } from '@babylonjs/core/Physics/v2/Plugins/havokPlugin.js';
import { Scene } from '@babylonjs/core/scene.js';
import loadHavok from '@babylonjs/havok';
import { geometryOf, measureSolid } from '../scenes/polytope.mjs';
import { DT, FLOOR_HALF_SIZE, FRICTION, GRAVITY, MASS } from '../support/constants.mjs';

const MATERIAL = { friction: FRICTION, restitution: 0 };

/**
 * For each kind of body, thin instances of one mesh with one shared shape. A frame steps and writes their matrices,
 * and draws nothing.
 */
export async function createWorld(bodies) {
    const scene = await createPhysicsScene();
    addGround(scene, bodies.terrain);
    const physics = scene.getPhysicsEngine(), velocity = new Vector3();
    const kinds = bodies.hulls?.map(hull => hullKind(scene, hull)) ?? [boxKind(scene, bodies.size)];
    const groups = [], addKind = (kind, i) => addGroup(scene, kind, matricesOf(bodies, i, kinds.length));
    return {
        settings: { doNotSyncBoundingInfo: true },
        spawn: () => groups.push(...kinds.map(addKind)),
        // Babylon has no public call that steps without rendering.
        frame: () => physics._step(DT),
        throwUp: (i, speed) => groups[0].body.setLinearVelocity(velocity.set(0, speed, 0), i),
        readPositions: () => readEach(groups, bodies.count, 3, matrix => matrix.getTranslation()),
        readRotations: () => readEach(groups, bodies.count, 4, matrix => Quaternion.FromRotationMatrix(matrix))
    };
}

async function createPhysicsScene() {
    const wasmBinary = readFileSync(new URL(import.meta.resolve('@babylonjs/havok/lib/esm/HavokPhysics.wasm')));
    Logger.LogLevels = Logger.WarningLogLevel | Logger.ErrorLogLevel;
    const scene = new Scene(new NullEngine());
    scene.enablePhysics(new Vector3(0, GRAVITY, 0), new HavokPlugin(true, await loadHavok({ wasmBinary })));
    return scene;
}

function meshOf(scene, geometry) {
    const mesh = new Mesh('mesh', scene);
    Object.assign(new VertexData(), geometry).applyToMesh(mesh);
    return mesh;
}

function boxShape(scene, centre, extents) {
    return new PhysicsShapeBox(centre, Quaternion.Identity(), extents, scene);
}

function addGround(scene, terrain) {
    const shape = terrain
        ? new PhysicsShapeMesh(meshOf(scene, terrain), scene)
        : boxShape(scene, new Vector3(0, -1, 0), new Vector3(2 * FLOOR_HALF_SIZE, 2, 2 * FLOOR_HALF_SIZE));
    shape.material = MATERIAL;
    new PhysicsBody(new TransformNode('ground', scene), PhysicsMotionType.STATIC, false, scene).shape = shape;
}

function boxKind(scene, size) {
    const shape = boxShape(scene, Vector3.Zero(), new Vector3(size, size, size));
    return { mesh: CreateBox('box', { size }, scene), shape, volume: size ** 3 };
}

function hullKind(scene, hull) {
    const mesh = meshOf(scene, geometryOf(hull));
    return { mesh, shape: new PhysicsShapeConvexHull(mesh, scene), volume: measureSolid(hull).volume };
}

function addGroup(scene, { mesh, shape, volume }, matrices) {
    mesh.doNotSyncBoundingInfo = true;
    mesh.thinInstanceSetBuffer('matrix', matrices, 16, false);

    // Mass by density saves a second pass over the bodies.
    shape.material = MATERIAL;
    shape.density = MASS / volume;
    const body = new PhysicsBody(mesh, PhysicsMotionType.DYNAMIC, false, scene);
    body.shape = shape;
    return { body, matrices };
}

/** Of every `stride`th body from `first`. */
function matricesOf({ count, positions, rotations }, first, stride) {
    const matrices = new Float32Array(16 * Math.ceil((count - first) / stride));
    const scale = Vector3.One();
    const position = new Vector3();
    const rotation = new Quaternion();
    const matrix = new Matrix();
    for (let i = first; i < count; i += stride) {
        Vector3.FromArrayToRef(positions, 3 * i, position);
        Quaternion.FromArrayToRef(rotations, 4 * i, rotation);
        Matrix.ComposeToRef(scale, rotation, position, matrix).copyToArray(matrices, 16 * (i - first) / stride);
    }
    return matrices;
}

function readEach(groups, count, width, read) {
    const values = new Float32Array(width * count), matrix = new Matrix();
    for (let i = 0; i < count; i++) {
        Matrix.FromArrayToRef(groups[i % groups.length].matrices, 16 * Math.floor(i / groups.length), matrix);
        read(matrix).toArray(values, width * i);
    }
    return values;
}
