import type { AppBase, CollisionComponent, Entity, EventHandle } from 'playcanvas';
import { BoundingBox, Mat4, Quat, Vec3 } from 'playcanvas';
import { Bounds } from '../core/bounds';
import { afterCall } from '../core/method-hooks';
import type { Lease } from '../core/ref-cache';
import { RefCache } from '../core/ref-cache';
import { Rota, RotaMember } from '../core/rota';
import { SphereIndex } from '../core/sphere-index';
import { MAX_COORDINATE } from '../core/validate';
import { copy } from '../core/vector';
import type { MeshList } from './collider-reader';
import {
    ColliderPrimitive, meshesOf, readColliderPose, readColliderScale, readMeshesBox, readPrimitive
} from './collider-reader';
import { watchMoves } from './watch-moves';

/** The colliders that are measured again in a frame with no sign of a change. Nothing announces a change of meshes. */
const TURNS = 8;

const position = new Vec3(), rotation = new Quat(), scale = new Vec3(), matrix = new Mat4();
const localBox = new BoundingBox(), box = new BoundingBox();
const primitive = new ColliderPrimitive();

export class IndexedCollider extends RotaMember {
    readonly bounds = new Bounds();
    /** Goes up whenever its pose or its shape may have changed. */
    version = 0;
    /** The last frames in which it moved, and in which nobody wanted it. */
    movedAt = -2;
    unwantedAt = -2;
    stopWatching!: () => void;

    constructor(readonly component: CollisionComponent) {
        super();
    }
}

/** Says which colliders a user of the index is looking for. */
interface Interest {
    wants(collider: CollisionComponent): boolean;
}

type Visitor = (collider: IndexedCollider) => void;

const indices = new RefCache<AppBase, ColliderIndex>(index => index.destroy());

/** An app has one index, for as long as anything uses it. */
export function leaseColliderIndex(app: AppBase): Lease<ColliderIndex, AppBase> {
    return indices.lease(app, () => new ColliderIndex(app));
}

/**
 * Every collision component of an app, by place, with or without Ammo. It follows the colliders that move or change,
 * so the rest cost nothing. One that nobody wants is measured only once it has stopped. Those that are disabled or out
 * of the scene are in it too.
 */
export class ColliderIndex {
    readonly interests: Interest[] = [];
    private readonly entries = new Map<CollisionComponent, IndexedCollider>();
    private readonly spheres = new SphereIndex<IndexedCollider>();
    private readonly rota = new Rota<IndexedCollider>();
    private readonly listeners: EventHandle[];
    private readonly stopWatchingShapes: () => void;
    private lastFrame = -1;
    /** The search under way. */
    private region!: Bounds;

    constructor(private readonly app: AppBase) {
        const system = app.systems.collision!;
        for (const { entity } of Object.values(system.store as Record<string, { entity: Entity }>)) this.add(entity);
        this.listeners = [system.on('add', this.add, this), system.on('beforeremove', this.remove, this)];
        this.stopWatchingShapes = afterCall(system, 'recreatePhysicalShapes', (component: CollisionComponent) => {
            if (this.entries.has(component)) this.rota.mark(this.entries.get(component)!);
        });
    }

    /** Visits the colliders whose boxes meet a region. */
    search(region: Bounds, visit: Visitor): void {
        if (this.lastFrame !== this.app.frame) this.rota.takeTurns(TURNS);
        this.lastFrame = this.app.frame;
        this.rota.visitDue(this.measure);
        this.region = region;
        this.spheres.tree.searchBox(1, region, this.visitItem, visit);
    }

    destroy(): void {
        this.stopWatchingShapes();
        for (const listener of this.listeners) listener.off();
        for (const entry of this.entries.values()) entry.stopWatching();
    }

    private add(entity: Entity): void {
        const entry = new IndexedCollider(entity.collision!);
        entry.stopWatching = watchMoves(entity, () => {
            entry.movedAt = this.app.frame;
            this.rota.mark(entry);
        });
        this.entries.set(entry.component, entry);
        this.rota.add(entry);
    }

    private remove(_entity: Entity, component: CollisionComponent): void {
        const entry = this.entries.get(component);
        if (!entry) return;
        entry.stopWatching();
        this.entries.delete(component);
        this.spheres.remove(entry);
        this.rota.delete(entry);
    }

    private readonly visitItem = (item: number, visit: Visitor): boolean => {
        const entry = this.spheres.members[item]!;
        if (entry.bounds.intersects(this.region)) visit(entry);
        return true;
    };

    private canWait(entry: IndexedCollider): boolean {
        const { frame } = this.app;
        if (frame - entry.movedAt > 1) return false;
        if (entry.unwantedAt === frame) return true;
        for (let i = 0; i < this.interests.length; i++) {
            if (this.interests[i].wants(entry.component)) return false;
        }
        entry.unwantedAt = frame;
        return true;
    }

    /** Returns whether the collider is still due: it has been put off, or is waiting for its meshes. */
    private readonly measure = (entry: IndexedCollider): boolean => {
        if (this.canWait(entry)) return true;
        const { component } = entry, meshes = component.type === 'mesh' ? meshesOf(component) : null;
        const { center, halfExtents } = worldBoxOf(component, meshes);
        entry.version++;
        entry.bounds.clear().addSphere(box.getMin()).addSphere(box.getMax());
        this.spheres.put(entry, center, Math.max(halfExtents.x, halfExtents.y, halfExtents.z));
        return component.type === 'mesh' && !meshes && component.entity.enabled;
    };
}

/** A collider whose place or size is unusable is taken to be everywhere, so that whoever wants it can report that. */
function worldBoxOf(collider: CollisionComponent, meshes: MeshList | null): BoundingBox {
    readColliderPose(collider, position, rotation);
    localBox.center.set(0, 0, 0);
    copy(localBox.halfExtents, readPrimitive(primitive, collider).halfExtents);
    if (meshes) readMeshesBox(meshes, localBox);
    matrix.setTRS(position, rotation, meshes ? readColliderScale(collider, scale) : Vec3.ONE);
    box.setFromTransformedAabb(localBox, matrix);
    const { x, y, z } = localBox.halfExtents;
    if (!(box.center.length() + box.halfExtents.length() < MAX_COORDINATE && Math.min(x, y, z) >= 0)) {
        box.center.set(0, 0, 0);
        box.halfExtents.set(MAX_COORDINATE, MAX_COORDINATE, MAX_COORDINATE);
    }
    return box;
}
