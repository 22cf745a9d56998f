import type { AppBase, CollisionComponent, Entity } from 'playcanvas';
import { Quat, Vec3 } from 'playcanvas';
import { sameItems } from '../core/lists';
import { setQuaternion } from '../core/quaternion';
import type { Check } from '../core/validate';
import { checkPosition, checkRotation, integerIn, oneOf, recordOf, reject } from '../core/validate';
import { copy, isZero, set } from '../core/vector';
import type { ColliderParts } from '../engine/collider-meshes';
import { partsOf, readColliderPose, readColliderScale, readColliderTriangles } from '../engine/collider-meshes';
import { ColliderWatch } from '../engine/collider-watch';
import { buildTree } from './sim/build-tree';
import { SolidKind } from './sim/layout';
import type { Scene } from './sim/scene';
import { Obstacle } from './sim/scene';
import { checkHalfExtents, checkLength } from './sim/settings';

/**
 * An obstacle made in code, in world space. Its sizes mean what a collision component's do, and have the same
 * defaults. The flock reads it on every step, so change it to move it.
 */
export interface FlockObstacle {
    type: 'sphere' | 'box' | 'capsule' | 'cylinder' | 'plane';
    /** Its centre, or any point of a plane. */
    position: Vec3;
    rotation?: Quat;
    radius?: number;
    halfExtents?: Vec3;
    /** From end to end, along the axis. */
    height?: number;
    /** 0, 1 or 2, for X, Y or Z. */
    axis?: number;
    /** Of a plane, before its rotation: up by default. Everything behind a plane is solid. */
    normal?: Vec3;
}

/** What a collision component and a `FlockObstacle` have in common. */
type Sizes = Pick<FlockObstacle, 'radius' | 'halfExtents' | 'height' | 'axis'> & { type: string };

const checkType = oneOf(['sphere', 'box', 'capsule', 'cylinder', 'plane']);

const checkNormal: Check = (name, value) => {
    checkPosition(name, value);
    if (isZero(value as Vec3)) reject(name, value, 'a direction');
};

const checkFields = recordOf<FlockObstacle>({
    type: checkType, position: checkPosition, rotation: checkRotation, radius: checkLength,
    halfExtents: checkHalfExtents, height: checkLength, axis: integerIn(0, 2), normal: checkNormal
});

export function checkObstacle(value: FlockObstacle): void {
    checkFields('obstacle', value);
    checkType('obstacle.type', value.type);
    checkPosition('obstacle.position', value.position);
}

/** An obstacle, and what its mesh was built from. */
class Tracked extends Obstacle {
    parts: ColliderParts | null = null;
    readonly scale = new Vec3();
}

const KINDS: Partial<Record<string, SolidKind>> = {
    plane: SolidKind.Plane, cylinder: SolidKind.Cylinder, cone: SolidKind.Cylinder
};
const HALF_CUBE = new Vec3(0.5, 0.5, 0.5);
const NOWHERE = new Vec3(NaN, NaN, NaN);
const AXES = [Vec3.RIGHT, Vec3.UP, Vec3.BACK];
const position = new Vec3(), rotation = new Quat(), turn = new Quat(), scale = new Vec3();

/** Trees by their parts and their scale, so that a forest of one tree has one. Each lasts while it is used. */
const trees = new WeakMap<ColliderParts, Map<string, WeakRef<Int32Array>>>();

/** Reads a flock's obstacles, from the game's colliders and from code, into its scene. */
export class FlockObstacles {
    private watch: ColliderWatch | null = null;
    private entities: readonly (Entity | null)[] = [];
    private tag = '';
    private readonly tracked = new WeakMap<object, Tracked>();

    constructor(
        private readonly app: AppBase, private readonly fromCode: readonly FlockObstacle[],
        private readonly report: (message: string) => void
    ) {}

    choose(entities: readonly (Entity | null)[], tag: string): void {
        if (this.watch && sameItems(entities, this.entities) && tag === this.tag) return;
        this.destroy();
        this.watch = new ColliderWatch(this.app, this.entities = entities, this.tag = tag);
        for (const entity of entities) {
            // A destroyed entity has neither a parent nor components, and is no mistake.
            if (entity?.parent && !entity.findComponent('collision')) {
                this.report(`obstacles has '${entity.name}', which is ignored until it has a collision component.`);
            }
        }
    }

    addTo(scene: Scene): void {
        const { fromCode } = this, { colliders } = this.watch!;
        for (let i = 0; i < colliders.length; i++) this.addCollider(scene, colliders[i]);
        for (let i = 0; i < fromCode.length; i++) this.addShape(scene, fromCode[i]);
    }

    destroy(): void {
        this.watch?.destroy();
    }

    private addCollider(scene: Scene, collider: CollisionComponent): void {
        if (!collider.enabled || !collider.entity.enabled || collider.type === 'compound') return;
        const obstacle = this.obstacleOf(collider);
        readColliderPose(collider, position, rotation);
        if (collider.type !== 'mesh') shape(obstacle, collider);
        else if (!this.shapeAsMesh(obstacle, collider)) return;
        this.place(scene, obstacle, collider.entity.name);
    }

    private addShape(scene: Scene, given: FlockObstacle): void {
        const obstacle = this.obstacleOf(given);
        copy(position, given.position ?? NOWHERE);
        rotation.copy(given.rotation ?? Quat.IDENTITY).normalize();
        if (given.normal) rotation.mul(turn.setFromDirections(Vec3.UP, scale.copy(given.normal).normalize()));
        shape(obstacle, given);
        this.place(scene, obstacle, given.type);
    }

    /** At `position` and `rotation`. One NaN would spread through the whole flock, so such an obstacle is left out. */
    private place(scene: Scene, obstacle: Obstacle, name: string): void {
        const { half, round } = obstacle, least = Math.min(half.x, half.y, half.z, round);
        if (position.lengthSq() + rotation.lengthSq() + half.x + half.y + half.z + round < 1e13 && least >= 0) {
            copy(obstacle.position, position);
            setQuaternion(obstacle.rotation, rotation.x, rotation.y, rotation.z, rotation.w);
            scene.addObstacle(obstacle);
        } else {
            this.report(`The obstacle '${name}' is ignored while its place or size is negative or not finite.`);
        }
    }

    private obstacleOf(source: object): Tracked {
        return this.tracked.get(source) ?? this.tracked.set(source, new Tracked()).get(source)!;
    }

    /** Returns whether it has any triangles yet. */
    private shapeAsMesh(obstacle: Tracked, collider: CollisionComponent): boolean {
        const parts = partsOf(collider);
        readColliderScale(collider, scale);
        if (parts !== obstacle.parts || !(scale.distance(obstacle.scale) <= scale.length() * 1e-4)) {
            obstacle.parts = parts;
            obstacle.scale.copy(scale);
            obstacle.tree = parts && this.treeOf(parts, collider.entity.name);
        }
        obstacle.kind = SolidKind.Mesh;
        obstacle.round = 0;
        return !!obstacle.tree;
    }

    private treeOf(parts: ColliderParts, name: string): Int32Array | null {
        const known = trees.get(parts) ?? new Map<string, WeakRef<Int32Array>>();
        const key = [scale.x, scale.y, scale.z].map(size => size.toPrecision(5)).join();
        for (const [each, tree] of known) {
            if (!tree.deref()) known.delete(each);
        }
        try {
            const tree = known.get(key)?.deref() ?? buildTree(readColliderTriangles(parts, scale));
            if (tree) trees.set(parts, known.set(key, new WeakRef(tree)));
            return tree;
        } catch (error) {
            this.report(`The obstacle '${name}' is ignored. ${(error as Error).message}`);
            return null;
        }
    }
}

/** Also turns `rotation`, so that the shape's axis is its Y. A cone counts as the cylinder around it. */
function shape(obstacle: Tracked, { type, radius = 0.5, halfExtents = HALF_CUBE, height = 2, axis = 1 }: Sizes): void {
    const isRounded = type === 'sphere' || type === 'capsule';
    obstacle.tree = obstacle.parts = null;
    obstacle.round = isRounded ? radius : 0;
    obstacle.kind = KINDS[type] ?? SolidKind.RoundedBox;
    if (type === 'box') copy(obstacle.half, halfExtents);
    else if (isRounded) set(obstacle.half, 0, type === 'capsule' ? Math.max(height / 2 - radius, 0) : 0, 0);
    else set(obstacle.half, radius, height / 2, radius);
    const hasAxis = type !== 'box' && type !== 'plane';
    if (hasAxis && axis !== 1) rotation.mul(turn.setFromDirections(Vec3.UP, AXES[axis] ?? NOWHERE));
}
