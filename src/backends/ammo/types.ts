// The part of Ammo that this plugin uses. Every build that the engine runs on has all that is not marked optional.
import type { CompoundDescription } from '../../engine/compound-bodies';

/** Anything of Ammo's that is passed around but never looked into. */
export interface Native {
    readonly __native?: never;
}

export interface NativeVector extends Native {
    setValue(x: number, y: number, z: number): void;
}

export interface NativeTransform extends Native {
    setIdentity(): void;
}

export interface NativeShape extends Native {
    setMargin(margin: number): void;
}

interface NativeMesh extends Native {
    findOrAddVertex(vertex: Native, weld: boolean): number;
    addIndex(index: number): void;
    getIndexedMeshArray(): Native & { at(index: number): Native & { set_m_numTriangles(count: number): void } };
}

interface NativeProxy extends Native {
    get_m_collisionFilterGroup(): number;
    get_m_collisionFilterMask(): number;
    set_m_collisionFilterGroup(group: number): void;
    set_m_collisionFilterMask(mask: number): void;
}

export interface NativeBody extends Native {
    /** The engine's convention: what its rays and collision events report. */
    entity?: object;
    /** Only the plugin's compounds have one, since their entities' components do not describe them. */
    description?: CompoundDescription;
    getWorldTransform(): Native;
    setWorldTransform(transform: Native): void;
    setCenterOfMassTransform(transform: Native): void;
    getMotionState(): Native & Record<'getWorldTransform' | 'setWorldTransform', (transform: Native) => void>;
    getLinearVelocity(): Native;
    getAngularVelocity(): Native;
    getAabb(min: Native, max: Native): void;
    getCollisionShape(): NativeShape;
    getBroadphaseHandle(): NativeProxy;
    getCollisionFlags(): number;
    setCollisionFlags(flags: number): void;
    /** Builds from before March 2023 lack it. */
    setFlags?(flags: number): void;
    setGravity(gravity: Native): void;
    setMassProps(mass: number, inertia: Native): void;
    setFriction(friction: number): void;
    setRollingFriction(friction: number): void;
    setRestitution(restitution: number): void;
    setDamping(linear: number, angular: number): void;
    setSleepingThresholds(linear: number, angular: number): void;
    setCcdMotionThreshold(distance: number): void;
    setCcdSweptSphereRadius(radius: number): void;
    setUserIndex(index: number): void;
    updateInertiaTensor(): void;
    applyGravity(): void;
    applyCentralForce(force: Native): void;
    applyTorque(torque: Native): void;
    activate(force?: boolean): void;
    forceActivationState(state: number): void;
}

interface NativeContact extends Native {
    get_m_localPointA(): Native;
    getPositionWorldOnA(): Native;
    getPositionWorldOnB(): Native;
    get_m_normalWorldOnB(): Native;
    getAppliedImpulse(): number;
    getDistance(): number;
}

interface NativeManifold extends Native {
    getBody0(): Native;
    getContactPoint(index: number): NativeContact;
}

export interface NativeDispatcher extends Native {
    getNumManifolds(): number;
    getManifoldByIndexInternal(index: number): NativeManifold;
}

export interface NativeRay extends Native {
    set_m_collisionFilterGroup(group: number): void;
    set_m_collisionFilterMask(mask: number): void;
    set_m_closestHitFraction(fraction: number): void;
    get_m_closestHitFraction(): number;
    get_m_hitNormalWorld(): Native;
    get_m_collisionObject(): Native;
}

export interface NativeWorld extends Native {
    stepSimulation(dt: number, maxSubSteps?: number, fixedTimeStep?: number): number;
    addRigidBody(body: NativeBody, group?: number, mask?: number): void;
    removeRigidBody(body: NativeBody): void;
    removeCollisionObject(body: NativeBody): void;
    updateSingleAabb(body: NativeBody): void;
    rayTest(from: Native, to: Native, callback: NativeRay): void;
    getGravity(): Native;
    getDispatcher(): NativeDispatcher;
    getPairCache(): Native & { getNumOverlappingPairs(): number };
    setInternalTickCallback(callback: number): void;
}

type Make<Args extends unknown[], T = NativeShape> = new (...args: Args) => T;

export interface AmmoModule {
    /** Replaced whenever the heap grows, which any call that allocates can cause. */
    readonly HEAPF32: Float32Array;
    readonly HEAP32: Int32Array;

    addFunction(callback: (...args: number[]) => unknown, signature: string): number;
    destroy(object: Native): void;
    getPointer(object: Native): number;
    getClass(object: Native): unknown;
    getCache(type: unknown): Record<number, Native>;
    wrapPointer<T>(pointer: number, type: Make<never[], T>): T;

    btVector3: Make<[], NativeVector>;
    btTransform: Make<[], NativeTransform>;
    btRigidBodyConstructionInfo: Make<[mass: number, motionState: 0, shape: NativeShape], Native>;
    btPersistentManifold: Make<[], NativeManifold>;
    btRigidBody: Make<[info: Native], NativeBody>;
    btDiscreteDynamicsWorld: Make<[Native | 0, Native | 0, Native | 0, Native | 0], NativeWorld>;
    btSequentialImpulseConstraintSolver: Make<[], Native>;
    btCompoundShape: Make<[], NativeShape & { addChildShape(transform: Native, shape: NativeShape): void }>;
    ClosestRayResultCallback: Make<[from: Native, to: Native], NativeRay>;
    btSphereShape: Make<[radius: number]>;
    btBoxShape: Make<[halfExtents: Native]>;
    btCapsuleShape: Make<[radius: number, height: number]>;
    btCapsuleShapeX: Make<[radius: number, height: number]>;
    btCapsuleShapeZ: Make<[radius: number, height: number]>;
    btCylinderShape: Make<[halfExtents: Native]>;
    btCylinderShapeX: Make<[halfExtents: Native]>;
    btCylinderShapeZ: Make<[halfExtents: Native]>;
    btConvexHullShape: Make<[], NativeShape & { addPoint(point: Native, last: boolean): void }>;
    btTriangleMesh: Make<[], NativeMesh>;
    btBvhTriangleMeshShape: Make<[mesh: Native, quantize: boolean]>;
}

/** A drowsy body is simulated for as long as its island has an active one, and then sleeps. */
export const enum Activation { Active = 1, Sleeping = 2, Drowsy = 3, Off = 5 }

export const enum CollisionFlag { Static = 1, Kinematic = 2, NoResponse = 4 }
