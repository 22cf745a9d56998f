import type { AppBase, Entity, GraphNode, RigidBodyComponent } from 'playcanvas';
import { Quat, Vec3 } from 'playcanvas';
import type { CloneOf } from '../../../engine/cloning';
import { Hidden } from '../../../engine/hidden';
import type { PropConfig } from '../../profiles/config';
import { keepClearOfDebris } from './debris-filter';
import { addFittedCollider, sizeOf } from './fitted-collider';
import type { PropPlacement } from '../../assets/baked-transform';
import type { PropModel } from '../../assets/prop-model';

/** What a prop's components are made from. */
export interface Fitting {
    readonly config: PropConfig;
    readonly model: PropModel;
    readonly place: PropPlacement;
    /** The prop's entity, and those of its descendants that are part of it. */
    readonly parts: readonly Entity[];
    report(message: string): void;
}

const COMPONENTS = ['rigidbody', 'collision'] as const;

/** A prop's collision and rigidbody components: its own, or fitting ones that are made for it. */
export class IntactBody {
    readonly hidden = new Hidden();
    private readonly made = { collision: false, rigidbody: false };
    /** What a collider that was made here was fitted to. */
    private fittedTo = '';
    /** Puts back what was changed in a rigidbody of the game's own. */
    private readonly undo: (() => void)[] = [];
    private filtered: RigidBodyComponent | null = null;
    /** Where a simulated prop started, and where it broke. */
    private readonly home = { position: new Vec3(), rotation: new Quat() };
    private brokenAt: Vec3 | null = null;

    constructor(private readonly app: AppBase, private readonly entity: Entity) {}

    /** Null unless the prop is simulated. */
    get dynamic(): RigidBodyComponent | null {
        const { rigidbody } = this.entity;
        return rigidbody?.type === 'dynamic' ? rigidbody : null;
    }

    /** The nearest body that moves the prop: its own, or that of what it is a part of. */
    get carrier(): RigidBodyComponent | null {
        for (let node: GraphNode | null = this.entity; node; node = node.parent) {
            const { rigidbody } = node as Entity;
            if (rigidbody && rigidbody.type !== 'static') return rigidbody;
        }
        return null;
    }

    /** Whether a component was made here, and so is not the game's to keep in place. */
    get isFitted(): boolean {
        return this.made.collision || this.made.rigidbody;
    }

    /** Not during a step. */
    equip(fitting: Fitting): void {
        const { entity, app: { systems } } = this, { config: { physics }, parts } = fitting;
        if (!systems.rigidbody || !systems.collision) return;
        const simulated = physics === 'simulated' || (physics === 'auto' && !!this.dynamic && !this.made.rigidbody);
        const inner = parts.slice(1).filter(({ rigidbody, collision }) => rigidbody && collision);
        if (inner.some(({ rigidbody }) => simulated || rigidbody!.type === 'dynamic')) {
            fitting.report(
                `its child '${inner[0].name}' has a rigidbody. Only the prop's own entity may have one that moves.`
            );
        }
        const isCovered =
            !simulated && (inner.length > 0 || this.isPartOfBody) && (!entity.rigidbody || this.made.rigidbody);
        if (physics === 'none' || isCovered) this.removeMade(entity);
        else this.fit(fitting, simulated || (physics === 'auto' && !!this.dynamic));
        if (entity.rigidbody && entity.rigidbody !== this.filtered) {
            this.undo.push(keepClearOfDebris(this.filtered = entity.rigidbody));
        }
    }

    /** Not during a step. A game that moves a prop knows nothing of a body that was made here. */
    catchUp(): void {
        if (this.isFitted) this.entity.rigidbody?.teleport(this.entity.getPosition());
    }

    /** Takes the entity's pose as the one that a reset returns to. */
    noteHome(): void {
        this.home.position.copy(this.entity.getLocalPosition());
        this.home.rotation.copy(this.entity.getLocalRotation());
    }

    noteBreak(): void {
        this.brokenAt = this.entity.getLocalPosition().clone();
    }

    /** Puts a simulated prop's entity back, unless the game has moved it since it broke. */
    goHome(): void {
        const { entity, home, brokenAt } = this;
        this.brokenAt = null;
        if (!this.dynamic || (brokenAt && brokenAt.distance(entity.getLocalPosition()) > 1e-4)) return;
        entity.setLocalPosition(home.position);
        entity.setLocalRotation(home.rotation);
    }

    /** Not during a step. */
    stopAt(position: Vec3, rotation: Quat): void {
        const { dynamic } = this;
        if (!dynamic) return;
        dynamic.teleport(position, rotation);
        dynamic.linearVelocity = dynamic.angularVelocity = Vec3.ZERO;
    }

    /** A clone makes components of its own: the engine cannot copy a collider that has no asset. */
    restoreInClone(cloneOf: CloneOf): void {
        this.hidden.restoreInClone(cloneOf);
        this.removeMade(cloneOf(this.entity)!);
    }

    /** Leaves the entity as it was found. */
    remove(): void {
        this.hidden.restore();
        this.removeMade(this.entity);
        for (const undo of this.undo.splice(0)) undo();
    }

    /** A body of its own would push what it is fixed to, or be left behind by it. */
    private get isPartOfBody(): boolean {
        const { entity } = this;
        for (let node = entity.parent as Entity | null; node; node = node.parent as Entity | null) {
            const isCompoundChild = node.collision?.type === 'compound' && !!entity.collision && !this.made.collision;
            if (isCompoundChild || (node.rigidbody && node.rigidbody.type !== 'static')) return true;
        }
        return false;
    }

    private removeMade(entity: Entity): void {
        for (const type of COMPONENTS) {
            if (this.made[type] && entity[type]) entity.removeComponent(type);
            if (entity === this.entity) this.made[type] = false;
        }
    }

    private fit({ config, model, place }: Fitting, simulated: boolean): void {
        const { entity, made } = this, { friction, restitution, mass, density } = config;
        // Before the collider, which would otherwise start as a trigger.
        made.rigidbody ||= !entity.rigidbody;
        const body = entity.rigidbody ?? entity.addComponent('rigidbody') as RigidBodyComponent, { type } = body;
        if (made.rigidbody) Object.assign(body, { friction, restitution });
        if (simulated && (made.rigidbody || mass > 0 || !this.dynamic)) {
            body.mass = mass || Math.max(density * model.solid.volume * place.volumeFactor, 1e-3);
        }
        if (simulated !== !!this.dynamic) {
            body.type = simulated ? 'dynamic' : 'static';
            if (!made.rigidbody) this.undo.unshift(() => entity.rigidbody === body && (body.type = type));
        }
        if (!entity.collision || made.collision) this.fitCollider(model, place, simulated);
    }

    private fitCollider(model: PropModel, place: PropPlacement, simulated: boolean): void {
        const { entity } = this, fittedTo = `${sizeOf(place)} ${simulated} ${model.solid.volume}`;
        if (this.fittedTo === fittedTo && entity.collision) return;
        this.fittedTo = fittedTo;
        this.made.collision = true;
        // The engine would put the old body back into the world, with a shape that it has freed.
        const body = entity.rigidbody!, { enabled } = body, velocity = body.linearVelocity.clone();
        body.enabled = false;
        if (entity.collision) entity.removeComponent('collision');
        addFittedCollider(this.app, entity, model, place, simulated);
        Object.assign(body, { enabled, linearVelocity: velocity });
    }
}

/** The point of the world that a body turns about. */
export function centerOf({ entity }: RigidBodyComponent): Vec3 {
    return (entity.collision?.getShapePosition() ?? entity.getPosition()).clone();
}
