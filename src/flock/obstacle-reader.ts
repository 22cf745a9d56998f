import type { AppBase, CollisionComponent } from 'playcanvas';
import { BoundingBox, Quat, Vec3 } from 'playcanvas';
import type { Bounds } from '../core/bounds';
import { setQuaternion } from '../core/quaternion';
import type { Lease } from '../core/ref-cache';
import { copy, set } from '../core/vector';
import type { ColliderIndex, IndexedCollider } from '../engine/collider-index';
import { leaseColliderIndex } from '../engine/collider-index';
import type { MeshList, PrimitiveSizes } from '../engine/collider-reader';
import {
    ColliderPrimitive, meshesOf, readColliderPose, readColliderScale, readMeshesBox, readPrimitive
} from '../engine/collider-reader';
import type { FlockConfig } from './config';
import { treeOf } from './mesh-trees';
import { ObstacleChoice, Reason } from './obstacle-choice';
import type { FlockObstacle } from './obstacle-options';
import type { Environment } from './sim/environment';
import { ObstacleShape } from './sim/environment';
import { ObstacleKind, ObstacleRole } from './sim/layout';

/** An obstacle's shape, and the meshes and the scale that its tree was built from. */
class TrackedObstacle extends ObstacleShape {
    meshes: MeshList | null = null;
    readonly scale = new Vec3();
    /** The `version` at which its collider was last read, and whether it could be. */
    version = -1;
    isUsable = false;
    /** Metres. A mesh that is thinner than this counts as its box. */
    slabThickness = 0;
}

/** A cone counts as the cylinder around it. The types that are not listed are rounded boxes. */
const KINDS: Partial<Record<string, ObstacleKind>> = {
    plane: ObstacleKind.Plane, cylinder: ObstacleKind.Cylinder, cone: ObstacleKind.Cylinder
};
const AXES = [Vec3.RIGHT, Vec3.UP, Vec3.BACK];

/** Seconds in which a listed entity may yet get its collider, as it does in @playcanvas/react once Ammo has loaded. */
const COLLIDER_WAIT = 5;

/** In agents' lengths. Tiles, walls and poles are many, and their boxes are far cheaper than their triangles. */
const SLAB_THICKNESS = 4;

/** Replaces a position or an axis that the game has spoiled since adding the obstacle, so that it is reported. */
const INVALID = new Vec3(NaN, NaN, NaN);

/** The pose of the obstacle that is being read. */
const position = new Vec3(), rotation = new Quat();
const turn = new Quat(), normal = new Vec3(), scale = new Vec3(), primitive = new ColliderPrimitive();
const meshBox = new BoundingBox();

/** Reads a flock's obstacles into its environment: the game's colliders, and the obstacles that code has added. */
export class ObstacleReader {
    /** Null while no collider is chosen. */
    private index: Lease<ColliderIndex, AppBase> | null = null;
    private choice!: ObstacleChoice;
    private slabThickness = 0;
    private listed: FlockConfig['obstacles'] = [];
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
        this.slabThickness = config.size * SLAB_THICKNESS;
        if (this.choice.isEmpty) this.destroy();
        else if (app.systems.collision) this.index ??= leaseColliderIndex(app);
        this.listed = config.obstacles;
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

    destroy(): void {
        this.index?.release();
        this.index = null;
    }

    private reportMissingColliders(): void {
        for (const entity of this.listed) {
            // A destroyed entity has neither a parent nor components, and is no mistake.
            if (entity?.parent && !entity.findComponent('collision')) {
                this.report(`obstacles has '${entity.name}', which is ignored until it has a collision component.`);
            }
        }
    }

    private readonly addCollider = ({ component, version }: IndexedCollider): void => {
        const reason = this.choice.reasonFor(component);
        if (reason === Reason.None) return;
        const obstacle = this.track(component), slabThickness = reason & Reason.Chosen ? 0 : this.slabThickness;
        if (obstacle.version !== version || obstacle.slabThickness !== slabThickness) {
            obstacle.version = version;
            obstacle.slabThickness = slabThickness;
            obstacle.isUsable = this.readCollider(obstacle, component);
        }
        obstacle.role = reason & Reason.Static ? ObstacleRole.Scenery : ObstacleRole.Chosen;
        if (obstacle.isUsable) this.environment.addObstacle(obstacle);
    };

    /** Returns whether the collider is usable. */
    private readCollider(obstacle: TrackedObstacle, collider: CollisionComponent): boolean {
        readColliderPose(collider, position, rotation);
        if (collider.type !== 'mesh') {
            shapeAsPrimitive(obstacle, collider);
        } else if (!shapeAsSlab(obstacle, collider)) {
            this.shapeAsMesh(obstacle, collider);
            if (!obstacle.tree) return false;
        }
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

    /** Leaves the obstacle's tree null while the collider has no triangles. */
    private shapeAsMesh(obstacle: TrackedObstacle, collider: CollisionComponent): void {
        const meshes = meshesOf(collider);
        readColliderScale(collider, scale);
        obstacle.kind = ObstacleKind.Mesh;
        obstacle.cornerRadius = 0;
        const hasSameScale = scale.distance(obstacle.scale) <= scale.length() * 1e-4;
        if (meshes === obstacle.meshes && hasSameScale) return;

        obstacle.meshes = meshes;
        obstacle.scale.copy(scale);
        try {
            obstacle.tree = meshes && treeOf(meshes, scale);
        } catch (error) {
            obstacle.tree = null;
            this.report(`The obstacle '${collider.entity.name}' is ignored. ${(error as Error).message}`);
        }
    }
}

/** Shapes a thin mesh as its box, and moves `position` to the middle of that. False for any other mesh. */
function shapeAsSlab(obstacle: TrackedObstacle, collider: CollisionComponent): boolean {
    const meshes = meshesOf(collider);
    if (!meshes?.[0]) return false;
    const { center, halfExtents } = readMeshesBox(meshes, meshBox);
    const { x, y, z } = halfExtents.mul(readColliderScale(collider, scale));
    if (Math.min(Math.abs(x), y, z) * 2 >= obstacle.slabThickness) return false;
    position.add(rotation.transformVector(center.mul(scale), center));
    shapeAsPrimitive(obstacle, { type: 'box', halfExtents: halfExtents.set(Math.abs(x), y, z) });
    return true;
}

/** Also turns `rotation`, since an obstacle's axis is always its Y. */
function shapeAsPrimitive(obstacle: TrackedObstacle, sizes: PrimitiveSizes): void {
    const { type } = sizes;
    const { axis, radius, halfHeight, halfExtents } = readPrimitive(primitive, sizes);
    const isRounded = type === 'sphere' || type === 'capsule';
    obstacle.tree = null;
    obstacle.meshes = null;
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
