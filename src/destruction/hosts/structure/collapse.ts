// One collapse: all that follows from some damage or from a lost support, from structure to structure.
import { Vec3 } from 'playcanvas';
import { Bounds } from '../../../core/bounds';
import { distance, length } from '../../../core/vector';
import type { Solid } from '../../../geometry/solid';
import { announceDamage } from '../../breakables/apply-damage';
import type { DamageOutcome } from '../../breakables/breakable';
import { isStanding } from '../../breakables/breakable';
import type { DamageInput, DetachEvent } from '../../breakables/damage';
import { runOutsideStep } from '../../breakables/deferred';
import { playBreakSound, showDetachDust } from '../../breakables/show-effects';
import { TOUCH_GAP } from '../../structures/contacts';
import { volumeOfClusters } from '../../structures/parts';
import { found, settle } from '../../structures/settle';
import { localCenter, toWorld, worldSolid } from '../../structures/spaces';
import type { Departure, Structure } from '../../structures/structure';
import type { Prop, PropRegistry } from '../entity/prop';
import { propsNear } from '../entity/prop';
import { removeFloatingDecals } from '../entity/prop-decals';
import { isPartial, mustWait, propsTouching } from './partial-props';
import { showChanges } from './show-structure';
import { PropSite } from './surroundings';

/** What one prop has lost in a collapse. */
interface Loss {
    readonly detached: DetachEvent[];
    /** Around where those stood. */
    readonly region: Bounds;
}

/** The damage that a structure is told of when it loses pieces that nothing has hit. */
const COLLAPSE: DamageInput = { amount: 0, type: 'collapse' };

export class Collapse {
    readonly site: PropSite;
    private readonly losses = new Map<Prop, Loss>();

    constructor(private readonly registry: PropRegistry) {
        this.site = new PropSite(registry);
    }

    /** Call before a prop loses a piece to damage. */
    prepare(prop: Prop): void {
        found(this.site.enter(prop), this.site);
    }

    /** Settles a prop that has lost pieces or supports, and then those that it held. */
    spreadFrom(first: Prop): void {
        const { site } = this, queue = new Set([first]);
        if (first.structure) this.takeDepartures(first, queue);
        for (const prop of queue) {
            const seen = [...settle(site.enter(prop), site)].map(structure => site.props.get(structure)!);
            // A structure that was only an anchor has yet to be looked at, and so keeps its place in the queue.
            for (const member of seen) this.takeDepartures(member, queue);
            for (const member of seen) queue.delete(member);
            for (const member of seen) forgetGoneSupports(member);
        }
    }

    /** Gives a prop the health that stands, and queues the events of a hit of so many points. */
    conclude(prop: Prop, input: DamageInput, amount: number): DamageOutcome {
        const { health, structure } = prop, { state, points } = health, loss = this.losses.get(prop);
        this.losses.delete(prop);
        const share = structure!.standing.clusters.size > 0 ? Math.max(structure!.health, Number.EPSILON) : 0;
        health.set(share * prop.config.maxHealth);
        const dealt = amount < Infinity && input !== COLLAPSE ? amount : points - health.points;
        const outcome = announceDamage(this.registry.breakables, prop, input, dealt, state, loss?.detached);
        return loss ? { ...outcome, show: () => showLoss(outcome, loss) } : outcome;
    }

    /** The same for all the other props that have lost pieces. */
    concludeRest(): DamageOutcome[] {
        return [...this.losses.keys()].map(prop => this.conclude(prop, COLLAPSE, 0));
    }

    /** Notes what has left a prop, and tells the props that it touched. */
    private takeDepartures(prop: Prop, queue: Set<Prop>): void {
        const structure = prop.structure!, departures = structure.departures.splice(0);
        if (departures.length === 0) return;
        if (!this.losses.has(prop)) this.losses.set(prop, { detached: [], region: new Bounds() });
        const { detached, region } = this.losses.get(prop)!;
        const solids = departures.flatMap(({ clusters }) =>
            clusters.map(cluster => worldSolid(structure, structure.standing, cluster)));
        detached.push(...departures.map(departure => describeDeparture(structure, departure)));
        for (const { position, half } of solids) region.addSphere(position, length(half) + TOUCH_GAP);

        const touching = propsTouching(prop);
        for (const other of touching.filter(isPartial)) {
            if (addGoneSupports(other, solids)) queue.add(other);
        }
        if (!touching.every(isPartial)) this.registry.falls.goneSupports.push(solids);
    }
}

/** Tells the structures of the supports that have gone. Call before a prop arrives, since it never stood on those. */
export function findSuspects(registry: PropRegistry): void {
    const { goneSupports, suspects } = registry.structures;
    for (const solid of goneSupports.splice(0)) {
        for (const prop of propsNear(registry, solid.position, length(solid.half) + solid.rounding + TOUCH_GAP)) {
            if (isPartial(prop) && addGoneSupports(prop, [solid])) suspects.add(prop);
        }
    }
}

/** The structures that have lost supports, and are ready to be settled. Those that are not stay suspects. */
export function takeSuspects(registry: PropRegistry): Prop[] {
    const { suspects } = registry.structures;
    findSuspects(registry);
    const ready = [...suspects].filter(prop => !isStanding(prop) || !mustWait(prop));
    for (const prop of ready) suspects.delete(prop);
    return ready.filter(prop => isStanding(prop) && isPartial(prop)).sort((a, b) => a.serial - b.serial);
}

/** Keeps those of some solids that a prop may have touched, and returns whether there were any. */
function addGoneSupports({ box, goneSupports }: Prop, solids: readonly Solid[]): boolean {
    const near = solids.filter(({ position, half, rounding }) =>
        distance(box.nearestInBox(new Vec3(), position), position) <= length(half) + rounding + TOUCH_GAP);
    // A static structure forgets none, and its supports may be reset and go again any number of times.
    const isNew = ({ position, half }: Solid): boolean =>
        !goneSupports.some(known => distance(known.position, position) + distance(known.half, half) === 0);
    goneSupports.push(...near.filter(isNew));
    return near.length > 0;
}

/** A static structure goes on standing on them. */
export function forgetGoneSupports({ config, goneSupports }: Prop): void {
    if (config.physics !== 'static') goneSupports.length = 0;
}

function describeDeparture(structure: Structure, { clusters, isIsland }: Departure): DetachEvent {
    return {
        point: toWorld(new Vec3(), structure.standing, localCenter(structure, clusters)),
        volume: volumeOfClusters(clusters) * structure.transform.volumeFactor,
        isIsland
    };
}

function showLoss({ breakable, input, result, hasChangedState }: DamageOutcome, { detached, region }: Loss): void {
    const prop = breakable as Prop, { breakables } = prop.registry, { structure, structureView } = prop;
    if (!structure) return;
    if (hasChangedState || !structureView!.isShown) prop.host.showState(prop);
    const showsDebris = showChanges(prop);
    result.presentation = showsDebris ? 'fracture' : 'none';
    result.suppressedByBudget = !showsDebris;
    removeFloatingDecals(prop);
    const point = input.point ?? detached[0].point;
    if (showsDebris) playBreakSound(breakables, prop, point);
    showDetachDust(breakables, prop, point, detached.reduce((sum, { volume }) => sum + volume, 0));
    runOutsideStep(breakables, () => breakables.world.colliders?.keepAwake(region));
}
