import type { AppBase, Entity, GraphNode, RigidBodyComponent } from 'playcanvas';
import { Quat, Vec3 } from 'playcanvas';
import { overrideMethod } from '../../../core/method-hooks';
import { removeCollider } from '../../../engine/body-creation';
import type { CloneOf } from '../../../engine/cloning';
import { HiddenOriginals } from '../../../engine/hidden-originals';
import type { BakedTransform } from '../../assets/baked-transform';
import type { IntactModel } from '../../assets/intact-model';
import type { PropConfig } from '../../profiles/config';
import { ignoreDebris } from './debris-filter';
import type { ColliderFit } from './fitted-collider';
import { addFittedCollider, scaleKeyOf } from './fitted-collider';
import { makeConvex, saveRigidBody } from './own-colliders';

/** What a prop's physics components are fitted to. */
interface BodyFitInput extends ColliderFit {
    readonly config: PropConfig;
    /** The prop's entity, followed by the descendants that break with it. */
    readonly entities: readonly Entity[];
    report(message: string): void;
    /** Has the prop fitted again. */
    refit(): void;
}

type ComponentType = 'rigidbody' | 'collision';

/** Kilograms. */
const MIN_MASS = 1e-3;
/** Metres from where a prop broke beyond which the game is taken to have moved it. */
const MOVE_TOLERANCE = 1e-4;

/**
 * The collision and rigidbody components of an unbroken prop: the game's own, or ones that are added to fit the
 * model. Methods that change components must not be called during a physics step.
 */
export class IntactBody {
    /** Whether the prop is simulated because it has lost its supports. The next `fit` acts on a change. */
    isReleased = false;
    private readonly hidden = new HiddenOriginals();
    /** Which components were added by this class, and not by the game. */
    private readonly added = { collision: false, rigidbody: false };
    /** Identifies the size, body type and model that an added collider was fitted to. */
    private colliderKey = '';
    /** Each undoes a change to the entity, or to a rigidbody of the game's own. */
    private readonly undoSteps: (() => void)[] = [];
    /** Undoes what a release has changed in the game's own components. */
    private undoRelease: (() => void) | null = null;
    /** The last rigidbody that was made to ignore debris. */
    private filteredBody: RigidBodyComponent | null = null;
    /** The local pose that a reset returns a simulated prop to, and the local position at which the prop broke. */
    private readonly resetPose = { position: new Vec3(), rotation: new Quat() };
    private breakPosition: Vec3 | null = null;

    constructor(private readonly app: AppBase, private readonly entity: Entity) {
        // The engine refuses a second component of a type, and the game's own must win however late it comes.
        this.undoSteps.push(overrideMethod(entity, 'addComponent', add => ((type: ComponentType, data?: object) => {
            if (this.added[type] && entity[type]) this.giveWay();
            return add(type, data);
        }) as typeof add));
    }

    /** The prop's rigidbody, if it is dynamic. */
    get dynamic(): RigidBodyComponent | null {
        const { rigidbody } = this.entity;
        return rigidbody?.type === 'dynamic' ? rigidbody : null;
    }

    /** The nearest dynamic or kinematic body that moves the prop: the prop's own, or an ancestor's. */
    get carrier(): RigidBodyComponent | null {
        for (let node: GraphNode | null = this.entity; node; node = node.parent) {
            const { rigidbody } = node as Entity;
            if (rigidbody && rigidbody.type !== 'static') return rigidbody;
        }
        return null;
    }

    /** The game knows nothing of added components, so the plugin has to keep them in place. */
    get hasAddedComponents(): boolean {
        return this.added.collision || this.added.rigidbody;
    }

    hasAdded(type: ComponentType): boolean {
        return this.added[type];
    }

    /** Removes the added components until the next `fit`, and returns whether there were any. */
    giveWay(): boolean {
        const { hasAddedComponents } = this;
        this.removeAdded(this.entity);
        return hasAddedComponents;
    }

    /** Adds, changes or removes components, as the config's `physics` demands. */
    fit(input: BodyFitInput): void {
        const { entity, added, app: { systems } } = this;
        if (!systems.rigidbody || !systems.collision) return;
        const { physics } = input.config;
        this.isReleased &&= physics === 'auto';
        if (!this.isReleased) this.endRelease();
        else if (!this.undoRelease && !this.beginRelease(input)) return;
        const isSimulated = physics === 'simulated' || this.isReleased ||
            (physics === 'auto' && !!this.dynamic && !added.rigidbody);
        const childBodies = this.isReleased ? [] : childBodiesOf(input.entities);
        if (childBodies.some(({ rigidbody }) => isSimulated || rigidbody!.type === 'dynamic')) {
            const [{ name }] = childBodies;
            input.report(`its child '${name}' has a rigidbody. Only the prop's own entity may have one that moves.`);
        }

        const hasGameBody = !!entity.rigidbody && !added.rigidbody;
        const collidesThroughOthers = !isSimulated && !hasGameBody && (childBodies.length > 0 || this.isPartOfBody);
        if (physics === 'none' || collidesThroughOthers) this.removeAdded(entity);
        else this.fitComponents(input, isSimulated || (physics === 'auto' && !!this.dynamic));

        if (entity.rigidbody && entity.rigidbody !== this.filteredBody) {
            this.filteredBody = entity.rigidbody;
            this.undoSteps.push(ignoreDebris(entity.rigidbody));
        }
    }

    /** Has the next `fit` make the prop fall. A reset brings it back to where it is now. */
    release(): void {
        this.isReleased = true;
        this.saveResetPose();
    }

    /** Moves an added body to where the game has put the entity. */
    moveToEntity(): void {
        if (this.hasAddedComponents) this.entity.rigidbody?.teleport(this.entity.getPosition());
    }

    disableColliders(entities: readonly Entity[]): void {
        for (const entity of entities) this.hidden.hideCollider(entity);
    }

    enableColliders(): void {
        this.hidden.restore();
    }

    saveResetPose(): void {
        this.resetPose.position.copy(this.entity.getLocalPosition());
        this.resetPose.rotation.copy(this.entity.getLocalRotation());
    }

    saveBreakPosition(): void {
        this.breakPosition = this.entity.getLocalPosition().clone();
    }

    /** Puts a simulated prop back where it started, unless the game has moved it since it broke. True if it did. */
    returnToResetPose(): boolean {
        const { entity, resetPose, breakPosition } = this;
        this.breakPosition = null;
        const wasMoved = !!breakPosition && breakPosition.distance(entity.getLocalPosition()) > MOVE_TOLERANCE;
        if (!this.dynamic || wasMoved) return false;
        entity.setLocalPosition(resetPose.position);
        entity.setLocalRotation(resetPose.rotation);
        return true;
    }

    /** Brings a simulated prop to rest at a pose in world space. */
    stopAt(position: Vec3, rotation: Quat): void {
        const { dynamic } = this;
        if (!dynamic) return;
        dynamic.teleport(position, rotation);
        dynamic.angularVelocity = Vec3.ZERO;
        dynamic.linearVelocity = Vec3.ZERO;
    }

    /** The clone loses the added components and adds its own: the engine cannot copy a collider that has no asset. */
    restoreInClone(cloneOf: CloneOf): void {
        this.hidden.restoreInClone(cloneOf);
        this.removeAdded(cloneOf(this.entity)!);
    }

    /** Leaves the entity as it was found. */
    restore(): void {
        this.hidden.restore();
        this.endRelease();
        this.removeAdded(this.entity);
        for (const undo of this.undoSteps.splice(0)) undo();
    }

    /**
     * Whether the prop belongs to an ancestor's compound collider, or hangs from a moving body. A body of the prop's
     * own would then push that ancestor, or be left behind by it.
     */
    private get isPartOfBody(): boolean {
        const { entity } = this;
        const hasGameCollider = !!entity.collision && !this.added.collision;
        for (let node = entity.parent as Entity | null; node; node = node.parent as Entity | null) {
            if (hasGameCollider && node.collision?.type === 'compound') return true;
            if (node.rigidbody && node.rigidbody.type !== 'static') return true;
        }
        return false;
    }

    /** Readies the game's own components to move. False if that has to wait for room in Ammo's heap. */
    private beginRelease({ entities, heap, refit }: BodyFitInput): boolean {
        const { entity, added } = this, { rigidbody, collision } = entity;
        const undoConvex = makeConvex(collision && !added.collision ? entities : [], heap);
        if (!undoConvex) {
            heap.whenRoom(refit);
            return false;
        }
        const undoBody = rigidbody && saveRigidBody(rigidbody);
        // Bodies of its parts would be left behind, and in its way.
        const parts = new HiddenOriginals();
        for (const child of childBodiesOf(entities)) parts.hideCollider(child);
        this.undoRelease = () => {
            undoBody?.();
            if (!undoBody) this.removeAdded(entity);
            undoConvex();
            parts.restore();
        };
        return true;
    }

    private endRelease(): void {
        this.undoRelease?.();
        this.undoRelease = null;
    }

    /** @param entity - The prop's entity, or a clone of it. */
    private removeAdded(entity: Entity): void {
        const { added } = this;
        if (added.rigidbody && entity.rigidbody) entity.removeComponent('rigidbody');
        if (added.collision && entity.collision) removeCollider(entity);
        if (entity === this.entity) added.rigidbody = added.collision = false;
    }

    private fitComponents(input: BodyFitInput, isSimulated: boolean): void {
        // The rigidbody comes first: a collider without one would start as a trigger.
        this.fitRigidBody(input, isSimulated);
        if (!this.entity.collision || this.added.collision) this.fitCollider(input, isSimulated);
    }

    private fitRigidBody({ config, model, transform }: BodyFitInput, isSimulated: boolean): void {
        const { entity, added } = this;
        added.rigidbody ||= !entity.rigidbody;
        const body = entity.rigidbody ?? entity.addComponent('rigidbody') as RigidBodyComponent;
        if (added.rigidbody) {
            body.friction = config.friction;
            body.restitution = config.restitution;
        }
        if (isSimulated && (added.rigidbody || config.mass > 0 || !this.dynamic)) {
            body.mass = modelMass(config, model, transform);
        }
        if (isSimulated === !!this.dynamic) return;
        const originalType = body.type;
        body.type = isSimulated ? 'dynamic' : 'static';
        if (added.rigidbody || this.isReleased) return;
        this.undoSteps.unshift(() => {
            if (entity.rigidbody === body) body.type = originalType;
        });
    }

    private fitCollider(input: BodyFitInput, isSimulated: boolean): void {
        const { entity } = this, { heap, model, transform } = input;
        const key = `${scaleKeyOf(transform)} ${isSimulated} ${model.solid.volume}`;
        if (this.colliderKey === key && entity.collision) return;
        this.colliderKey = key;
        this.added.collision = true;

        // The body is disabled meanwhile, or it would enter the world again for each change of its shape.
        const body = entity.rigidbody!, wasEnabled = body.enabled, velocity = body.linearVelocity.clone();
        body.enabled = false;
        if (entity.collision) removeCollider(entity);
        if (!addFittedCollider(entity, input, isSimulated)) {
            heap.whenRoom(() => {
                this.colliderKey = '';
                input.refit();
            });
        }
        body.enabled = wasEnabled;
        body.linearVelocity = velocity;
    }
}

/** The kilograms of a prop that has no dynamic rigidbody to say. */
export function modelMass(config: PropConfig, model: IntactModel, transform: BakedTransform): number {
    return config.mass || Math.max(config.density * model.materialVolume(config, transform), MIN_MASS);
}

function childBodiesOf(entities: readonly Entity[]): Entity[] {
    return entities.slice(1).filter(({ rigidbody, collision }) => rigidbody && collision);
}

/** In world space. */
export function centerOfMass({ entity }: RigidBodyComponent): Vec3 {
    return (entity.collision?.getShapePosition() ?? entity.getPosition()).clone();
}
