import { logWarning } from '../../core/log';
import { quaternion, saveQuaternion, spin } from '../../core/quaternion';
import { RowBuffer } from '../../core/row-buffer';
import { addScaled, save, vector } from '../../core/vector';
import type { ColliderDescription } from '../../geometry/collider-description';
import type { Shape } from '../../geometry/shape';
import { Solid } from '../../geometry/solid';
import { BodyMode } from '../../instances/data/states';
import type { ColliderSource, ColliderWatcher, SourceCollider } from './collider-source';
import type { ColliderUpdate } from './updates';
import { Move } from './updates';

/** Null for a body that cannot be read from components. */
export type DescribeCollider = (entity: object | null) => ColliderDescription | null;

/** Gives each shape a number, for as long as it is in use. */
interface ShapeNumbers {
    acquire(shape: Shape): number;
    release(shape: Shape): void;
}

/** Metres that a collider's farthest point must move for the worker to hear of it. */
const LEAST_MOVE = 1e-4;

interface Mirrored {
    readonly id: number;
    readonly description: ColliderDescription;
    /** Where the worker has it. */
    readonly sent: Solid;
}

const position = vector();
const rotation = quaternion();

/** Tells one worker of the game's colliders as they come, change, move and go. */
export class ColliderMirror implements ColliderWatcher {
    private readonly mirrored = new Map<SourceCollider, Mirrored>();
    private readonly byId = new Map<number, SourceCollider>();
    /** To be described afresh. */
    private readonly outdated = new Set<SourceCollider>();
    /** Static colliders that have been moved. */
    private readonly displaced = new Set<SourceCollider>();
    /** Those that the worker has in motion. */
    private readonly moving = new Set<SourceCollider>();
    private updates: ColliderUpdate[] = [];
    private readonly moves = new RowBuffer(Move.Stride);
    private nextId = 1;
    private warned = false;

    constructor(
        private readonly colliders: ColliderSource, private readonly describe: DescribeCollider,
        private readonly shapes: ShapeNumbers
    ) {
        colliders.watch(this);
    }

    get hasUpdates(): boolean {
        if (this.outdated.size + this.displaced.size + this.moving.size + this.updates.length > 0) return true;
        return this.colliders.movers.some(this.hasMoved);
    }

    /** Null if the collider has gone since. */
    colliderOf(id: number): SourceCollider | null {
        return this.byId.get(id) ?? null;
    }

    onReshaped(collider: SourceCollider): void {
        this.outdated.add(collider);
    }

    onDisplaced(collider: SourceCollider): void {
        this.displaced.add(collider);
    }

    onRemoved(collider: SourceCollider): void {
        const entry = this.mirrored.get(collider);
        for (const set of [this.outdated, this.displaced, this.moving]) set.delete(collider);
        if (!entry) return;
        this.updates.push({ id: entry.id, description: null });
        this.mirrored.delete(collider);
        this.byId.delete(entry.id);
        this.release(entry);
    }

    /** @param behind - Seconds by which the end of the worker's coming request trails the game. */
    takeUpdates(behind: number): { colliders: ColliderUpdate[]; moves: Float64Array<ArrayBuffer> } {
        const { outdated, displaced, moving } = this;
        for (const collider of outdated) this.describeAgain(collider);
        const inMotion = new Set(this.colliders.movers.filter(this.hasMoved));
        for (const collider of new Set([...outdated, ...displaced, ...moving, ...inMotion])) {
            this.move(collider, inMotion.has(collider), behind);
        }
        outdated.clear();
        displaced.clear();
        return { colliders: this.updates.splice(0), moves: this.moves.take() };
    }

    destroy(): void {
        this.colliders.unwatch(this);
    }

    private readonly hasMoved = (collider: SourceCollider): boolean => {
        const entry = this.mirrored.get(collider);
        return !!entry && collider.movedFrom(entry.sent) > LEAST_MOVE;
    };

    private describeAgain(collider: SourceCollider): void {
        const old = this.mirrored.get(collider);
        const description = this.describe(collider.entity) ?? old?.description;
        if (!description) this.warn();
        if (!description || description.parts.length === 0) {
            this.onRemoved(collider);
            return;
        }
        const id = old?.id ?? this.nextId++, { group, mask, mode } = collider;
        const parts = description.parts.map(part => ({ ...part, shape: this.shapes.acquire(part.shape) }));
        if (old) this.release(old);
        this.mirrored.set(collider, { id, description, sent: old?.sent ?? new Solid().copy(collider.solid) });
        this.byId.set(id, collider);
        const isStatic = mode === BodyMode.Static;
        this.updates.push({ id, description: { ...description, parts, group, mask, isStatic } });
    }

    private warn(): void {
        if (this.warned) return;
        this.warned = true;
        logWarning('Instances in a worker pass through a body that was made directly in Ammo, or whose mesh has gone.');
    }

    private release({ description }: Mirrored): void {
        for (const { shape } of description.parts) this.shapes.release(shape);
    }

    private move(collider: SourceCollider, isMoving: boolean, behind: number): void {
        const entry = this.mirrored.get(collider);
        if (!entry) return;
        const at = this.moves.add(), { data } = this.moves;
        data[at + Move.Id] = entry.id;
        data[at + Move.Moving] = +isMoving;
        // Its pose at the time when the request ends. Its present pose would make it rush, and fling what it touches.
        const back = isMoving ? -behind : 0;
        addScaled(position, collider.origin, collider.velocity, back);
        save(data, at + Move.Position, position);
        Object.assign(rotation, collider.solid.rotation);
        spin(rotation, collider.spin, back);
        saveQuaternion(data, at + Move.Rotation, rotation);
        save(data, at + Move.Velocity, collider.velocity);
        entry.sent.copy(collider.solid);
        if (isMoving) this.moving.add(collider);
        else this.moving.delete(collider);
    }
}
