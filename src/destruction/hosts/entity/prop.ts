import type { Entity } from 'playcanvas';
import { Asset, Mat4, Vec3 } from 'playcanvas';
import type { Handle } from '../../../core/handles';
import type { Vector } from '../../../core/vector';
import { ONE, copy, multiply, vector } from '../../../core/vector';
import { hasGivenUp, loadMeshes, loadResource } from '../../../engine/assets';
import type { CloneOf } from '../../../engine/cloning';
import { isGoing } from '../../../engine/entities';
import { ShapeKind, primitiveShape } from '../../../geometry/shape';
import { Solid } from '../../../geometry/solid';
import { handlesOf } from '../../../instances/actions/pools';
import type { Emitter } from '../../../instances/data/events';
import { PropPlacement } from '../../assets/baked-transform';
import { Kit } from '../../assets/breakable-assets';
import { Parts, haveLoaded, subtreeOf } from '../../assets/model-parts';
import type { Locatable } from '../../breakables/breakable-index';
import type { DebrisGroup } from '../../breakables/debris';
import { Health } from '../../breakables/health';
import { LootStream } from '../../breakables/loot';
import type { Props } from '../../breakables/props';
import { applyProfile, profileDataOf } from '../../profiles/apply-profile';
import type { PropConfig } from '../../profiles/config';
import { assetsOf } from '../../profiles/config';
import type { Decals } from '../../view/decal-mesh';
import { IntactBody } from './intact-body';
import { IntactLook } from './intact-view';

export const PROP_SCRIPT = 'destructibleComponent';

/** A prop's script, as far as this layer knows it. */
export interface PropOwner {
    readonly script: Emitter & { readonly entity: Entity };
    /** Whether an attribute has changed since the last `read`. */
    changed(): boolean;
    read(): PropConfig;
    report(message: string): void;
}

/** The share by which a simulated prop's volume must change for its collider to be fitted again. */
const RESIZED = 0.05;
const UNIT_BOX = primitiveShape(ShapeKind.Box, ONE);
const center = new Vec3();
const half = vector();

/** One destructible entity: what it is made of, where it is, and how it stands. dealing.ts damages it. */
export class Prop implements Locatable {
    readonly entity: Entity;
    config: PropConfig;
    kit!: Kit;
    readonly health: Health;
    readonly loot: LootStream;
    readonly placement = new PropPlacement();
    readonly box = new Solid();
    readonly body: IntactBody;
    debris: DebrisGroup | null = null;
    decals: Decals | null = null;
    /** Whether its script is enabled, and whether that has been destroyed. */
    active = false;
    gone = false;
    private readonly look = new IntactLook();
    private readonly placedAt = new Mat4();
    private profileData: unknown;
    private fittedVolume = 1;
    private hasBeenActive = false;

    constructor(readonly props: Props, readonly owner: PropOwner, readonly serial: number) {
        this.entity = owner.script.entity;
        this.config = this.readConfig();
        this.health = new Health(this.config);
        this.loot = new LootStream(serial);
        this.body = new IntactBody(props.app, this.entity);
        this.rebuild();
        this.body.noteHome();
    }

    get isStanding(): boolean {
        return this.active && this.health.state !== 'destroyed';
    }

    get handles(): Handle[] {
        return this.debris ? handlesOf(this.props.world, this.debris.pool) : [];
    }

    /** A descendant that is a prop itself breaks by itself. */
    get entities(): Entity[] {
        return subtreeOf(this.entity, each => each === this.config.damagedEntity || !!each.script?.has(PROP_SCRIPT));
    }

    get awaitsProfile(): boolean {
        const { profile, profileAsset } = this.config;
        return profile === 'asset' && profileAsset instanceof Asset && !profileAsset.loaded;
    }

    follow(): boolean {
        const { body, placement } = this, matrix = this.entity.getWorldTransform();
        if (matrix.equals(this.placedAt)) return false;
        placement.follow(this.placedAt.copy(matrix));
        this.fitBox();
        const isResized = Math.abs(placement.volumeFactor / this.fittedVolume - 1) > RESIZED;
        if (body.isFitted && (isResized || !body.dynamic)) this.refit();
        return true;
    }

    /** Of its box. */
    nearestPoint(point: Vector): Vec3 {
        return this.box.nearestInBox(new Vec3(), point);
    }

    /** Takes in attributes and profile data that have changed. With no update of its own, each call does this. */
    retune(): void {
        if (this.gone || !(this.owner.changed() || profileDataOf(this.config) !== this.profileData)) return;
        this.config = this.readConfig();
        this.health.retune(this.config);
        this.rebuild();
    }

    /**
     * Catches up with a game that has given the entity other meshes. At a break, one that has only been added,
     * such as an arrow, is no reason to give up the fracture that is ready.
     */
    checkMeshes(countsAdded: boolean): void {
        if (this.health.state === 'damaged' && this.config.damagedEntity) return;
        const { meshInstances, meshes } = this.kit.parts, now = Parts.drawnBy(this.entities);
        const areThere = meshInstances.every(
            (each, i) => each.mesh === meshes[i] && (each === now[i] || now.includes(each))
        );
        const isAddedTo = now.length > meshes.length && (countsAdded || meshes.length === 0);
        if (!areThere || isAddedTo) this.rebuild();
    }

    /** Reads the model again, and orders what the library does not have yet. */
    rebuild(): void {
        const { props, config, entity, placement, entities } = this, old = this.kit as Kit | undefined;
        this.look.restore();
        placement.rebake(this.placedAt.copy(entity.getWorldTransform()));
        this.kit = new Kit(props.app, props.library, entities, config, placement);
        this.fitBox();
        this.look.show(this.health.state, config, entities);
        props.enlist(this);
        this.refit();
        // Not before its collider has been replaced.
        props.outsideStep(() => old?.release());
    }

    /** Starts the loads that are missing, and says of each thing that it needs whether that has settled. */
    checkLoads(): boolean[] {
        const { app } = this.props;
        const assets = assetsOf(this.config).map(([name, asset]) => {
            if (!(asset instanceof Asset)) return true;
            if (hasGivenUp(app, asset)) this.owner.report(`${name} '${asset.name}' failed to load.`);
            return !!(asset.type === 'render' ? loadMeshes : loadResource)(app, asset) || hasGivenUp(app, asset);
        });
        return [haveLoaded(app, this.entities), haveLoaded(app, this.kit.adopted), ...assets];
    }

    setActive(active: boolean): void {
        if (this.active === active || this.gone) return;
        this.active = active;
        this.decals?.setShown(active);
        if (active && !this.hasBeenActive) this.props.loading.welcome(this);
        this.hasBeenActive ||= active;
        this.props.refile(this);
    }

    /** Makes the model, the decals and the colliders agree with the state. */
    showState(): void {
        const { entities, props, health } = this;
        this.look.show(health.state, this.config, entities);
        if (health.state === 'damaged') return;
        this.clearDecals();
        props.refile(this);
        props.outsideStep(() => {
            if (this.gone) return;
            if (health.state !== 'destroyed') this.body.hidden.restore();
            else entities.forEach(entity => this.body.hidden.hideCollider(entity));
        });
    }

    restoreInClone(cloneOf: CloneOf): void {
        this.look.hidden.restoreInClone(cloneOf);
        this.body.restoreInClone(cloneOf);
    }

    /** Its debris lives on. */
    destroy(): void {
        if (this.gone) return;
        this.setActive(false);
        this.gone = true;
        this.clearDecals();
        this.props.dismiss(this);
        const { kit } = this;
        this.props.outsideStep(() => {
            if (!isGoing(this.entity) && !this.props.destroyed && this.entity.parent) {
                this.look.restore();
                this.body.remove();
            }
            kit.release();
        });
    }

    /** Brings its collision and rigidbody components into line with its config, its model and its place. */
    private refit(): void {
        const { kit, config, placement: place, body, owner } = this;
        this.fittedVolume = place.volumeFactor;
        if (kit.incomplete || (kit.parts.meshes.length === 0 && !this.entity.collision)) return;
        this.props.outsideStep(() => {
            if (this.kit !== kit || this.gone || this.health.state === 'destroyed') return;
            const report = (message: string): void => owner.report(message);
            body.equip({ config, model: kit.model.value, place, parts: this.entities, report });
            if (!body.dynamic) body.catchUp();
        });
    }

    private clearDecals(): void {
        this.decals?.destroy();
        this.decals = null;
    }

    private readConfig(): PropConfig {
        const config = applyProfile(this.props.app, this.owner.read(), message => this.owner.report(message));
        this.profileData = profileDataOf(config);
        return config;
    }

    private fitBox(): void {
        const { position, rotation, scale } = this.placement, { box } = this.kit.model.value;
        rotation.transformVector(copy(center, box.center).mul(scale), center).add(position);
        this.box.setShape(UNIT_BOX, multiply(half, box.half, scale)).setPose(center, rotation);
    }
}
