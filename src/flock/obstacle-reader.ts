import type { AppBase, CollisionComponent, Entity } from 'playcanvas';
import { Quat, Vec3 } from 'playcanvas';
import { sameItems } from '../core/lists';
import { setQuaternion } from '../core/quaternion';
import { copy, set } from '../core/vector';
import type { MeshList, PrimitiveSizes } from '../engine/collider-reader';
import {
    ColliderPrimitive, meshesOf, readColliderPose, readColliderScale, readPrimitive
} from '../engine/collider-reader';
import { ColliderWatch } from '../engine/collider-watch';
import { treeOf } from './mesh-trees';
import type { FlockObstacle } from './obstacle-options';
import type { Environment } from './sim/environment';
import { ObstacleShape } from './sim/environment';
import { ObstacleKind } from './sim/layout';

/** An obstacle's shape, and the meshes and the scale that its tree was built from. */
class TrackedObstacle extends ObstacleShape {
    meshes: MeshList | null = null;
    readonly scale = new Vec3();
}

/** A cone counts as the cylinder around it. The types that are not listed are rounded boxes. */
const KINDS: Partial<Record<string, ObstacleKind>> = {
    plane: ObstacleKind.Plane, cylinder: ObstacleKind.Cylinder, cone: ObstacleKind.Cylinder
};
const AXES = [Vec3.RIGHT, Vec3.UP, Vec3.BACK];

/** Replaces a position or an axis that the game has spoiled since adding the obstacle, so that it is reported. */
const INVALID = new Vec3(NaN, NaN, NaN);

/** The pose of the obstacle that is being read. */
const position = new Vec3(), rotation = new Quat();
const turn = new Quat(), normal = new Vec3(), scale = new Vec3(), primitive = new ColliderPrimitive();

/** Reads a flock's obstacles into its environment: the game's colliders, and the obstacles that code has added. */
export class ObstacleReader {
    private watch: ColliderWatch | null = null;
    private entities: readonly (Entity | null)[] = [];
    private tag = '';
    /** By collision component, or by `FlockObstacle`. */
    private readonly tracked = new WeakMap<object, TrackedObstacle>();

    constructor(
        private readonly app: AppBase,
        private readonly added: readonly FlockObstacle[],
        private readonly report: (message: string) => void
    ) {}

    /** Chooses the colliders to read: those of some entities and their descendants, and those with a tag. */
    choose(entities: readonly (Entity | null)[], tag: string): void {
        if (this.watch && sameItems(entities, this.entities) && tag === this.tag) return;
        this.destroy();
        this.entities = entities;
        this.tag = tag;
        this.watch = new ColliderWatch(this.app, entities, tag);
        for (const entity of entities) {
            // A destroyed entity has neither a parent nor components, and is no mistake.
            if (entity?.parent && !entity.findComponent('collision')) {
                this.report(`obstacles has '${entity.name}', which is ignored until it has a collision component.`);
            }
        }
    }

    addTo(environment: Environment): void {
        const { added } = this;
        const { colliders } = this.watch!;
        for (let i = 0; i < colliders.length; i++) this.addCollider(environment, colliders[i]);
        for (let i = 0; i < added.length; i++) this.addFromCode(environment, added[i]);
    }

    destroy(): void {
        this.watch?.destroy();
    }

    private addCollider(environment: Environment, collider: CollisionComponent): void {
        if (!collider.enabled || !collider.entity.enabled || collider.type === 'compound') return;
        const obstacle = this.track(collider);
        readColliderPose(collider, position, rotation);
        if (collider.type === 'mesh') {
            this.shapeAsMesh(obstacle, collider);
            if (!obstacle.tree) return;
        } else {
            shapeAsPrimitive(obstacle, collider);
        }
        this.addAtPose(environment, obstacle, collider.entity.name);
    }

    private addFromCode(environment: Environment, given: FlockObstacle): void {
        const obstacle = this.track(given);
        copy(position, given.position ?? INVALID);
        rotation.copy(given.rotation ?? Quat.IDENTITY).normalize();
        if (given.normal) turnUpTo(normal.copy(given.normal).normalize());
        shapeAsPrimitive(obstacle, given);
        this.addAtPose(environment, obstacle, given.type);
    }

    /** Adds an obstacle at `position` and `rotation`, unless it is invalid: one NaN would spread through the flock. */
    private addAtPose(environment: Environment, obstacle: ObstacleShape, name: string): void {
        const { half, cornerRadius } = obstacle;
        const sum = position.lengthSq() + rotation.lengthSq() + half.x + half.y + half.z + cornerRadius;
        const leastSize = Math.min(half.x, half.y, half.z, cornerRadius);
        if (sum < 1e13 && leastSize >= 0) {
            copy(obstacle.position, position);
            setQuaternion(obstacle.rotation, rotation.x, rotation.y, rotation.z, rotation.w);
            environment.addObstacle(obstacle);
        } else {
            this.report(`The obstacle '${name}' is ignored while its place or size is negative or not finite.`);
        }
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
