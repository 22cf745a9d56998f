// Nothing records which prop rests on which. A prop that goes leaves a copy of its collider, and before the next step
// the props that lay on that copy are released, unless something else holds them. Only the game's colliders are
// looked at, never instances, so no budget has a say.
import type { Entity } from 'playcanvas';
import { BODYGROUP_DYNAMIC } from 'playcanvas';
import { Bounds } from '../../../core/bounds';
import { length } from '../../../core/vector';
import { hasSolidBody } from '../../../engine/compound-bodies';
import { placeCollider } from '../../../engine/place-collider';
import { Bearing, bearingOf } from '../../../geometry/bearing';
import type { Solid } from '../../../geometry/solid';
import { isStanding } from '../../breakables/breakable';
import { isPartial } from '../structure/partial-props';
import { noteLostSupport } from './fall-damage';
import type { Prop, PropRegistry } from './prop';
import { findProp, isHoled, noteGoneAnchors, solidsOfProp } from './prop';
import { MAX_SUPPORT_SPEED, releaseProp } from './sync-prop';

/** Metres. More than any gap across which one thing still bears another. */
const REACH = 0.1;
/** A collapse goes in waves of so many props, so many simulated seconds apart, which bounds its cost in a frame. */
const WAVE_SIZE = 32;
const WAVE_INTERVAL = 0.099;

/** A pass, before each substep. */
export function releaseUnsupported(registry: PropRegistry): void {
    const { falls: { goneSupports, suspects, wave }, breakables: { world: { steppedTime: time } } } = registry;
    if (goneSupports.length + suspects.size === 0) return;
    if (time >= wave.endsAt) Object.assign(wave, { size: 0, endsAt: time + WAVE_INTERVAL });
    new SupportSearch(registry).spread();
}

/** The props that rested on what has gone since the last substep. It changes nothing. */
export function loadsOfGoneSupports(registry: PropRegistry): Set<Prop> {
    const search = new SupportSearch(registry);
    return new Set(registry.falls.goneSupports.flatMap(solids => search.loadsOf(solids)));
}

/** One search for what has lost its support. */
class SupportSearch {
    private readonly solidsByBody = new Map<Entity, Solid[]>();

    constructor(private readonly registry: PropRegistry) {}

    spread(): void {
        const { falls: { goneSupports, suspects, wave }, breakables: { index } } = this.registry;
        index.sync();
        for (const solids of goneSupports.splice(0)) this.suspectLoadsOf(solids);
        // The set grows meanwhile, up the stack.
        for (const prop of suspects) {
            if (wave.size >= WAVE_SIZE) return;
            suspects.delete(prop);
            this.review(prop);
        }
    }

    /** Those that have yet to be told: static ones that could fall, and simulated ones that lie still. */
    loadsOf(support: readonly Solid[]): Prop[] {
        return [...this.bodiesNear(support)].flatMap((body) => {
            const prop = findProp(this.registry, body);
            if (!prop || this.registry.falls.suspects.has(prop)) return [];
            const isLying = (prop.body.dynamic?.linearVelocity.length() ?? Infinity) <= MAX_SUPPORT_SPEED;
            if (!(isLying && !prop.hasLostSupport) && !isFree(prop)) return [];
            const bearing = this.bearing(support, this.solidsOf(body));
            return bearing === Bearing.Bears || bearing === Bearing.Edge ? prop : [];
        });
    }

    private suspectLoadsOf(support: readonly Solid[]): void {
        const { falls: { suspects }, breakables: { world } } = this.registry, region = new Bounds();
        // Bullet leaves a sleeper floating when its support is removed.
        for (const solid of support) solid.addTo(region, REACH);
        world.colliders!.keepAwake(region);
        for (const prop of this.loadsOf(support)) {
            if (prop.body.dynamic) noteLostSupport(prop);
            else suspects.add(prop);
        }
    }

    /** Releases a prop unless it is held. Props that grip each other stand or fall together. */
    private review(first: Prop): void {
        if (!isFree(first)) return;
        const cluster = new Set([first]);
        for (const member of cluster) {
            const load = solidsOfProp(member);
            for (const body of this.bodiesNear(load)) {
                const prop = findProp(this.registry, body);
                // What can move holds nothing for good. A prop that is released onto it just goes on lying there.
                if ((body.rigidbody?.type ?? 'static') !== 'static' || (prop && cluster.has(prop))) continue;
                const bearing = this.bearing(this.solidsOf(body), load);
                if (bearing === Bearing.Grips && prop && isFree(prop)) cluster.add(prop);
                else if (bearing > Bearing.Edge) return;
            }
        }
        for (const member of cluster) this.release(member);
    }

    private release(prop: Prop): void {
        this.registry.falls.wave.size++;
        const solids = solidsOfProp(prop);
        releaseProp(prop);
        noteGoneAnchors(this.registry, solids);
        this.suspectLoadsOf(solids);
    }

    private bearing(support: readonly Solid[], load: readonly Solid[]): Bearing {
        const { up } = this.registry.breakables.world;
        return support.reduce((most, under) =>
            load.reduce((best, over) => Math.max(best, bearingOf(under, over, up)), most), Bearing.None);
    }

    /** The entities whose bodies may touch some solids, and would stop a falling prop. */
    private bodiesNear(solids: readonly Solid[]): Set<Entity> {
        const bodies = new Set<Entity>();
        for (const { position, half, rounding } of solids) {
            const near = this.registry.breakables.world.colliders!.near(position, length(half) + rounding + REACH);
            for (const { entity, mask } of near) {
                if (mask & BODYGROUP_DYNAMIC && entity && hasSolidBody(entity as Entity)) bodies.add(entity as Entity);
            }
        }
        return bodies;
    }

    private solidsOf(body: Entity): Solid[] {
        const prop = this.registry.byEntity.get(body);
        if (!this.solidsByBody.has(body)) {
            this.solidsByBody.set(body, prop && isHoled(prop) ? solidsOfProp(prop) : placeCollider(body));
        }
        return this.solidsByBody.get(body)!;
    }
}

/** Whether a static prop would fall if nothing held it. A structure falls piece by piece instead. */
function isFree(prop: Prop): boolean {
    const { config, body } = prop;
    return isStanding(prop) && config.physics === 'auto' && !body.isReleased && !body.carrier && !isPartial(prop);
}
