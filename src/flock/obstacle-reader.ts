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
import { meshShapeOf } from './mesh-shapes';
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
    /** What a mesh collider was last built into. It is kept while it counts as its box too, for its copies to share. */
    built: MeshShape | null = null;
    /** The size of the agents for which `isSlab` was decided; 0 if the mesh is to count as its triangles. */
    agentSize = 0;
    isSlab = false;
}

/** A cone counts as the cylinder around it. The types that are not listed are rounded boxes. */
const KINDS: Partial<Record<string, ObstacleKind>> = {
    plane: ObstacleKind.Plane, cylinder: ObstacleKind.Cylinder, cone: ObstacleKind.Cylinder
};
const AXES = [Vec3.RIGHT, Vec3.UP, Vec3.BACK];

/** Seconds in which a listed entity may yet get its collider, as it does in @playcanvas/react once Ammo has loaded. */
const COLLIDER_WAIT = 5;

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
    /** The one that `addTo` is filling. */
    private environment!: Environment;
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

    /** Colliders outside `region` are not looked at. */
    addTo(environment: Environment, region: Bounds): void {
        const { added } = this;
        if (this.stepsUntilCheck > 0 && --this.stepsUntilCheck <= 0) this.reportMissingColliders();
        this.environment = environment;
        this.index?.value.search(region, this.addCollider);
        for (let i = 0; i < added.length; i++) this.addFromCode(added[i]);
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
            obstacle.version = version;
            obstacle.reason = reason;
            obstacle.config = config;
            obstacle.record = null;
            obstacle.isUsable = this.readCollider(obstacle, component);
        }
        obstacle.role = reason & Reason.Static ? ObstacleRole.Scenery : ObstacleRole.Chosen;
        if (obstacle.isUsable) this.environment.addObstacle(obstacle);
    };

    /** Returns whether the collider is usable. */
    private readCollider(obstacle: TrackedObstacle, collider: CollisionComponent): boolean {
        readColliderPose(collider, position, rotation);
        if (collider.type !== 'mesh') shapeAsPrimitive(obstacle, collider);
        else if (!this.readMesh(obstacle, collider)) return false;
        return this.place(obstacle, collider.entity.name);
    }

    private addFromCode(given: FlockObstacle): void {
        const obstacle = this.track(given);
        copy(position, given.position ?? INVALID);
        rotation.copy(given.rotation ?? Quat.IDENTITY).normalize();
        if (given.normal) turnUpTo(normal.copy(given.normal).normalize());
        shapeAsPrimitive(obstacle, given);
        if (this.place(obstacle, given.type)) this.environment.addObstacle(obstacle);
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

    /** Returns whether the collider has triangles. */
    private readMesh(obstacle: TrackedObstacle, collider: CollisionComponent): boolean {
        const { config } = this, isGround = config.followGround && (obstacle.reason & Reason.Static) > 0;
        tilt.copy(Quat.IDENTITY);
        if (isGround) takeTilt();
        const built = this.build(collider, isGround ? floorCosineOf(config) : 0);
        if (!built?.tree && !built?.floors) return false;
        const agentSize = isGround || obstacle.reason & Reason.Chosen ? 0 : config.size;
        if (built !== obstacle.built || agentSize !== obstacle.agentSize) obstacle.isSlab = isSlab(built, agentSize);
        obstacle.built = built;
        obstacle.agentSize = agentSize;
        shapeAsMesh(obstacle, built, isGround ? ObstacleKind.Ground : ObstacleKind.Mesh);
        return true;
    }

    private build(collider: CollisionComponent, floorCosine: number): MeshShape | null {
        const meshes = meshesOf(collider);
        readColliderScale(collider, scale);
        try {
            return meshes && meshShapeOf(meshes, scale, tilt, floorCosine);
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
    obstacle.mesh = obstacle.built = null;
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
