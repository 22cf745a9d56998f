import type { CollisionComponent, Entity, GraphNode, RigidBodyComponent } from 'playcanvas';
import type { FlockConfig } from './config';

/** Why a flock avoids a collider, as bits. */
export const enum Reason { None = 0, Chosen = 1, Static = 2 }

/** Which of the game's colliders a flock avoids. */
export class ObstacleChoice {
    private readonly listed: ReadonlySet<GraphNode | null>;
    private readonly choosesAny: boolean;
    private readonly takesStatic: boolean;

    constructor(private readonly root: GraphNode, private readonly config: FlockConfig) {
        this.listed = new Set(config.obstacles);
        this.choosesAny = !!config.obstacleTag || this.listed.size > 0;
        this.takesStatic = config.avoidStatic || config.followGround;
    }

    get isEmpty(): boolean {
        return !this.takesStatic && !this.choosesAny;
    }

    wants(collider: CollisionComponent): boolean {
        const mayBeStatic = (collider.entity.rigidbody?.type ?? 'static') === 'static';
        return (mayBeStatic || this.choosesAny) && this.reasonFor(collider) !== Reason.None;
    }

    /** A compound passes its tag and its rigid body on to its parts. */
    reasonFor({ entity, enabled, type }: CollisionComponent): Reason {
        if (!enabled || !entity.enabled || type === 'compound') return Reason.None;
        const { obstacleTag } = this.config;
        let isChosen = false, body: RigidBodyComponent | undefined, top = entity;
        for (let node: Entity | null = entity; node; node = node.parent as Entity | null) {
            const isOwner = node === entity || node.collision?.type === 'compound';
            isChosen ||= this.listed.has(node) || (isOwner && node.tags.has(obstacleTag));
            if (isOwner) body ??= node.rigidbody;
            top = node;
        }
        // An entity that is taken out of the scene stays enabled.
        if (top !== this.root) return Reason.None;
        const isStatic = this.takesStatic && body?.enabled && body.type === 'static';
        return (isChosen ? Reason.Chosen : 0) | (isStatic ? Reason.Static : 0);
    }
}
