import type { GameCollider } from '../ammo/collider';
import type { ColliderWatcher, GameColliders } from '../ammo/colliders';
import type { ColliderDesign, ColliderUpdate } from '../ammo/protocol';
import { Move } from '../ammo/protocol';
import { logWarning } from '../../core/log';
import { quaternion, saveQuaternion, spin } from '../../core/quaternion';
import { Rows } from '../../core/rows';
import { addScaled, save, vector } from '../../core/vector';
import { Solid } from '../../geometry/solid';
import { BodyMode } from '../../instances/data/table';
import type { Catalogue } from '../worker/catalogue';

/** Null for a body that cannot be read from components. */
export type DescribeCollider = (entity: object | null) => ColliderDesign | null;

/** Metres that a collider's farthest point must move for the worker to hear of it. */
const LEAST_MOVE = 1e-4;

interface Mirrored {
    readonly id: number;
    readonly design: ColliderDesign;
    /** Where the worker has it. */
    readonly sent: Solid;
}

const position = vector();
const rotation = quaternion();

/** Tells one worker of the game's colliders as they come, change, move and go. */
export class Mirror implements ColliderWatcher {
    private readonly mirrored = new Map<GameCollider, Mirrored>();
    private readonly byId = new Map<number, GameCollider>();
    /** To be described afresh, and static ones that have been moved. */
    private readonly outdated = new Set<GameCollider>();
    private readonly displaced = new Set<GameCollider>();
    /** Those that the worker has in motion. */
    private readonly moving = new Set<GameCollider>();
    private updates: ColliderUpdate[] = [];
    private readonly moves = new Rows(Move.Stride);
    private nextId = 1;
    private warned = false;

    constructor(
        private readonly colliders: GameColliders, private readonly describe: DescribeCollider,
        private readonly catalogue: Catalogue
    ) {
        colliders.watch(this);
    }

    get hasNews(): boolean {
        if (this.outdated.size + this.displaced.size + this.moving.size + this.updates.length > 0) return true;
        return this.colliders.movers.some(this.hasMoved);
    }

    /** Null if it has gone since. */
    colliderOf(id: number): GameCollider | null {
        return this.byId.get(id) ?? null;
    }

    onReshaped(collider: GameCollider): void {
        this.outdated.add(collider);
    }

    onDisplaced(collider: GameCollider): void {
        this.displaced.add(collider);
    }

    onRemoved(collider: GameCollider): void {
        const entry = this.mirrored.get(collider);
        for (const set of [this.outdated, this.displaced, this.moving]) set.delete(collider);
        if (!entry) return;
        this.updates.push({ id: entry.id, design: null });
        this.mirrored.delete(collider);
        this.byId.delete(entry.id);
        this.release(entry);
    }

    /** @param behind - Seconds by which the end of the worker's coming request trails the game. */
    takeNews(behind: number): { colliders: ColliderUpdate[]; moves: Float64Array<ArrayBuffer> } {
        const { outdated, displaced, moving } = this;
        for (const collider of outdated) this.redesign(collider);
        const stirred = new Set(this.colliders.movers.filter(this.hasMoved));
        for (const collider of new Set([...outdated, ...displaced, ...moving, ...stirred])) {
            this.move(collider, stirred.has(collider), behind);
        }
        outdated.clear();
        displaced.clear();
        return { colliders: this.updates.splice(0), moves: this.moves.take() };
    }

    destroy(): void {
        this.colliders.unwatch(this);
    }

    private readonly hasMoved = (collider: GameCollider): boolean => {
        const entry = this.mirrored.get(collider);
        return !!entry && collider.movedFrom(entry.sent) > LEAST_MOVE;
    };

    private redesign(collider: GameCollider): void {
        const old = this.mirrored.get(collider), design = this.describe(collider.entity) ?? old?.design;
        if (!design) this.warn();
        if (!design || design.parts.length === 0) {
            this.onRemoved(collider);
            return;
        }
        const id = old?.id ?? this.nextId++, { group, mask, mode } = collider;
        const parts = design.parts.map(part => ({ ...part, shape: this.catalogue.acquire(part.shape) }));
        if (old) this.release(old);
        this.mirrored.set(collider, { id, design, sent: old?.sent ?? new Solid().copy(collider.solid) });
        this.byId.set(id, collider);
        this.updates.push({ id, design: { ...design, parts, group, mask, isStatic: mode === BodyMode.Static } });
    }

    private warn(): void {
        if (this.warned) return;
        this.warned = true;
        logWarning('Instances in a worker pass through a body that was made directly in Ammo, or whose mesh has gone.');
    }

    private release({ design }: Mirrored): void {
        for (const { shape } of design.parts) this.catalogue.release(shape);
    }

    private move(collider: GameCollider, isMoving: boolean, behind: number): void {
        const entry = this.mirrored.get(collider);
        if (!entry) return;
        const at = this.moves.add(), { data } = this.moves;
        data[at + Move.Id] = entry.id;
        data[at + Move.Moving] = +isMoving;
        // As it was when the request ends. Its present pose would make it rush, and fling what it touches.
        const back = isMoving ? -behind : 0;
        save(data, at + Move.Position, addScaled(position, collider.origin, collider.velocity, back));
        spin(Object.assign(rotation, collider.solid.rotation), collider.spin, back);
        saveQuaternion(data, at + Move.Rotation, rotation);
        save(data, at + Move.Velocity, collider.velocity);
        entry.sent.copy(collider.solid);
        if (isMoving) this.moving.add(collider);
        else this.moving.delete(collider);
    }
}
