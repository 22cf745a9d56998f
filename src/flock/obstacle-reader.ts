import type { AppBase, CollisionComponent } from 'playcanvas';
import { Quat, Vec3 } from 'playcanvas';
import type { Bounds } from '../core/bounds';
import { setQuaternion } from '../core/quaternion';
import type { Lease } from '../core/ref-cache';
import { copy, set } from '../core/vector';
import type { ColliderIndex, IndexedCollider } from '../engine/collider-index';
import { leaseColliderIndex } from '../engine/collider-index';
import type { PrimitiveSizes } from '../engine/collider-reader';
import {
    ColliderPrimitive, meshesOf, readColliderPose, readColliderScale, readPrimitive
} from '../engine/collider-reader';
import type { FlockConfig } from './config';
import type { MeshIndex } from './mesh-shapes';
import { meshIndexOf } from './mesh-shapes';
import { ObstacleChoice, Reason } from './obstacle-choice';
import type { FlockObstacle } from './obstacle-options';
import type { Environment } from './sim/environment';
import { ObstacleShape } from './sim/environment';
import { ObstacleKind, ObstacleRole } from './sim/layout';
import type { MeshShape } from './sim/mesh-shape';
import { floorCosineOf } from './sim/parameters';
import { isSlab } from './slabs';

/** An obstacle's shape, and what it was read from. */
class TrackedObstacle extends ObstacleShape {
    /** The `version` at which its collider was last read, for what reason and settings, and whether it could be. */
    version = -1;
    reason = Reason.None;
    config: FlockConfig | null = null;
    isUsable = false;
    /** A mesh collider's, and the job that it was got for. It is kept for copies to share while a box stands in. */
    meshIndex: MeshIndex | null = null;
    indexedFor = -1;
    /** The size of the agents for which `isSlab` was decided; 0 if the mesh is to count as its triangles. */
    agentSize = NaN;
    isSlab = false;
}

/** A cone counts as the cylinder around it. The types that are not listed are rounded boxes. */
const KINDS: Partial<Record<string, ObstacleKind>> = {
    plane: ObstacleKind.Plane, cylinder: ObstacleKind.Cylinder, cone: ObstacleKind.Cylinder
};
const AXES = [Vec3.RIGHT, Vec3.UP, Vec3.BACK];

/** Seconds in which a listed entity may yet get its collider, as it does in @playcanvas/react once Ammo has loaded. */
const COLLIDER_WAIT = 5;

/** The work on meshes' indices that a flock does in a frame, in the units of `Sliced`: some 5 ms. */
const INDEX_BUDGET = 32768;
/** That of its first frame, in which a flock on a modest level should start. */
const FIRST_INDEX_BUDGET = INDEX_BUDGET * 4;

/** Replaces a position or an axis that the game has spoiled since adding the obstacle, so that it is reported. */
const INVALID = new Vec3(NaN, NaN, NaN);

/** The pose of the obstacle that is being read. */
const position = new Vec3(), rotation = new Quat();
const turn = new Quat(), normal = new Vec3(), scale = new Vec3(), primitive = new ColliderPrimitive();
const tilt = new Quat(), offset = new Vec3();

/** Reads a flock's obstacles into its environment: the game's colliders, and the obstacles that code has added. */
export class ObstacleReader {
    /** Null while no collider is chosen. */
    private index: Lease<ColliderIndex, AppBase> | null = null;
    private choice!: ObstacleChoice;
    private config!: FlockConfig;
    private stepsUntilCheck = 0;
    /** The colliders that `find` has found. It is filled in place, since an array that is emptied frees its room. */
    private readonly found: TrackedObstacle[] = [];
    private foundCount = 0;
    /** What is left of this frame's work on indices. */
    private budget = FIRST_INDEX_BUDGET;
    /** The count of calls of `addTo`. */
    private jobs = 0;
    /** By collision component, or by `FlockObstacle`. */
    private readonly tracked = new WeakMap<object, TrackedObstacle>();

    constructor(
        private readonly app: AppBase,
        private readonly added: readonly FlockObstacle[],
        private readonly report: (message: string) => void
    ) {}

    /** Chooses the colliders to read. */
    choose(config: FlockConfig): void {
        const { app } = this;
        this.choice = new ObstacleChoice(app.root, config);
        this.config = config;
        if (this.choice.isEmpty) this.destroy();
        else if (app.systems.collision && !this.index) this.joinIndex();
        this.stepsUntilCheck = config.stepRate * COLLIDER_WAIT;
    }

    /** Reads the colliders in a region. Returns whether it has them all, or else has to go on in the next frame. */
    find(region: Bounds): boolean {
        this.foundCount = 0;
        this.index?.value.search(region, this.addCollider);
        this.found.length = this.foundCount;
        const hasAll = this.budget > 0;
        this.budget = INDEX_BUDGET;
        return hasAll;
    }

    /** Call after `find`. */
    addTo(environment: Environment): void {
        const { added, found } = this;
        this.jobs++;
        if (this.stepsUntilCheck > 0 && --this.stepsUntilCheck <= 0) this.reportMissingColliders();
        for (let i = 0; i < this.foundCount; i++) environment.addObstacle(found[i]);
        for (let i = 0; i < added.length; i++) this.addFromCode(environment, added[i]);
    }

    wants(collider: CollisionComponent): boolean {
        return this.choice.wants(collider);
    }

    destroy(): void {
        const interests = this.index?.value.interests;
        interests?.splice(interests.indexOf(this), 1);
        this.index?.release();
        this.index = null;
    }

    private joinIndex(): void {
        this.index = leaseColliderIndex(this.app);
        this.index.value.interests.push(this);
    }

    private reportMissingColliders(): void {
        for (const entity of this.config.obstacles) {
            // A destroyed entity has neither a parent nor components, and is no mistake.
            if (entity?.parent && !entity.findComponent('collision')) {
                this.report(`obstacles has '${entity.name}', which is ignored until it has a collision component.`);
            }
        }
    }

    private readonly addCollider = ({ component, version }: IndexedCollider): void => {
        const reason = this.choice.reasonFor(component);
        if (reason === Reason.None) return;
        const obstacle = this.track(component), { config } = this;
        if (obstacle.version !== version || obstacle.reason !== reason || obstacle.config !== config) {
            if (obstacle.reason !== reason || obstacle.config !== config) obstacle.indexedFor = -1;
            obstacle.version = version;
            obstacle.reason = reason;
            obstacle.config = config;
            obstacle.record = null;
            obstacle.isUsable = this.readCollider(obstacle, component);
        }
        obstacle.role = reason & Reason.Static ? ObstacleRole.Scenery : ObstacleRole.Chosen;
        if (obstacle.isUsable) this.found[this.foundCount++] = obstacle;
    };

    /** Returns whether the collider is usable. */
    private readCollider(obstacle: TrackedObstacle, collider: CollisionComponent): boolean {
        readColliderPose(collider, position, rotation);
        if (collider.type !== 'mesh') shapeAsPrimitive(obstacle, collider);
        else if (!this.readMesh(obstacle, collider)) return false;
        return this.place(obstacle, collider.entity.name);
    }

    private addFromCode(environment: Environment, given: FlockObstacle): void {
        const obstacle = this.track(given);
        copy(position, given.position ?? INVALID);
        rotation.copy(given.rotation ?? Quat.IDENTITY).normalize();
        if (given.normal) turnUpTo(normal.copy(given.normal).normalize());
        shapeAsPrimitive(obstacle, given);
        if (this.place(obstacle, given.type)) environment.addObstacle(obstacle);
    }

    /** Puts an obstacle at `position` and `rotation`. False if it is invalid: a NaN would spread through the flock. */
    private place(obstacle: ObstacleShape, name: string): boolean {
        const { half, cornerRadius } = obstacle;
        const sum = position.lengthSq() + rotation.lengthSq() + half.x + half.y + half.z + cornerRadius;
        const leastSize = Math.min(half.x, half.y, half.z, cornerRadius);
        if (sum < 1e13 && leastSize >= 0) {
            copy(obstacle.position, position);
            setQuaternion(obstacle.rotation, rotation.x, rotation.y, rotation.z, rotation.w);
            return true;
        }
        this.report(`The obstacle '${name}' is ignored while its place or size is negative or not finite.`);
        return false;
    }

    private track(source: object): TrackedObstacle {
        if (!this.tracked.has(source)) this.tracked.set(source, new TrackedObstacle());
        return this.tracked.get(source)!;
    }

    /** Returns whether the collider has triangles, and they have been indexed. */
    private readMesh(obstacle: TrackedObstacle, collider: CollisionComponent): boolean {
        const { config } = this, isGround = config.followGround && (obstacle.reason & Reason.Static) > 0;
        tilt.copy(Quat.IDENTITY);
        if (isGround) takeTilt();
        const shape = this.advanceIndex(obstacle, collider, isGround ? floorCosineOf(config) : 0);
        if (!shape?.tree && !shape?.floors) return false;
        const agentSize = isGround || obstacle.reason & Reason.Chosen ? 0 : config.size;
        if (agentSize !== obstacle.agentSize) obstacle.isSlab = isSlab(shape, agentSize);
        obstacle.agentSize = agentSize;
        shapeAsMesh(obstacle, shape, isGround ? ObstacleKind.Ground : ObstacleKind.Mesh);
        return true;
    }

    /** A job keeps the index that it has begun on, or it would wait for ever on a mesh that keeps changing scale. */
    private advanceIndex(
        obstacle: TrackedObstacle, collider: CollisionComponent, floorCosine: number
    ): MeshShape | null {
        const isBegun = obstacle.indexedFor === this.jobs;
        if (!isBegun && this.budget > 0) {
            const index = this.indexOf(collider, floorCosine);
            if (index !== obstacle.meshIndex) obstacle.agentSize = NaN;
            obstacle.meshIndex = index;
            obstacle.indexedFor = index ? this.jobs : -1;
        }
        this.budget = obstacle.meshIndex?.advance(this.budget) ?? this.budget;
        // It is to be read again.
        if (isBegun || this.budget <= 0) obstacle.version = -1;
        return obstacle.meshIndex?.shape ?? null;
    }

    private indexOf(collider: CollisionComponent, floorCosine: number): MeshIndex | null {
        const meshes = meshesOf(collider);
        readColliderScale(collider, scale);
        try {
            return meshes && meshIndexOf(meshes, scale, tilt, floorCosine);
        } catch (error) {
            this.report(`The obstacle '${collider.entity.name}' is ignored. ${(error as Error).message}`);
            return null;
        }
    }
}

/** Leaves in `rotation` only its turn about the vertical, and puts the rest, which comes before that, in `tilt`. */
function takeTilt(): void {
    const angle = Math.atan2(rotation.y, rotation.w);
    tilt.mul2(turn.set(0, -Math.sin(angle), 0, Math.cos(angle)), rotation);
    rotation.copy(turn).invert();
}

/** A slab is shaped as its box, and `position` is moved to the middle of that. */
function shapeAsMesh(obstacle: TrackedObstacle, mesh: MeshShape, kind: ObstacleKind): void {
    obstacle.kind = obstacle.isSlab ? ObstacleKind.RoundedBox : kind;
    obstacle.mesh = obstacle.isSlab ? null : mesh;
    obstacle.cornerRadius = 0;
    mesh.box.getHalfExtents(obstacle.half);
    if (obstacle.isSlab) position.add(rotation.transformVector(mesh.box.getCenter(offset), offset));
}

/** Also turns `rotation`, since an obstacle's axis is always its Y. */
function shapeAsPrimitive(obstacle: TrackedObstacle, sizes: PrimitiveSizes): void {
    const { type } = sizes;
    const { axis, radius, halfHeight, halfExtents } = readPrimitive(primitive, sizes);
    const isRounded = type === 'sphere' || type === 'capsule';
    obstacle.mesh = obstacle.meshIndex = null;
    obstacle.kind = KINDS[type] ?? ObstacleKind.RoundedBox;
    obstacle.cornerRadius = isRounded ? radius : 0;
    if (type === 'box') copy(obstacle.half, halfExtents);
    else if (isRounded) set(obstacle.half, 0, Math.max(halfHeight - radius, 0), 0);
    else set(obstacle.half, radius, halfHeight, radius);
    if (axis !== 1 && type !== 'plane') turnUpTo(AXES[axis] ?? INVALID);
}

/** Turns `rotation`, so that the obstacle's Y is along what was `direction` in the obstacle's space. */
function turnUpTo(direction: Vec3): void {
    rotation.mul(turn.setFromDirections(Vec3.UP, direction));
}
