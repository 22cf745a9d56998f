// One collapse: all that follows from some damage or from a lost support, from structure to structure.
import { Vec3 } from 'playcanvas';
import { Bounds } from '../../../core/bounds';
import { length } from '../../../core/vector';
import { announceDamage } from '../../breakables/apply-damage';
import type { DamageOutcome } from '../../breakables/breakable';
import type { DamageInput, DetachEvent } from '../../breakables/damage';
import { runOutsideStep } from '../../breakables/deferred';
import { playBreakSound, showDetachDust } from '../../breakables/show-effects';
import { TOUCH_GAP } from '../../structures/contacts';
import { volumeOfClusters } from '../../structures/parts';
import { settle } from '../../structures/settle';
import { boxesAsBuilt, localCenter, toWorld, worldSolid } from '../../structures/spaces';
import type { Departure, Structure } from '../../structures/structure';
import type { Prop, PropRegistry } from '../entity/prop';
import { removeFloatingDecals } from '../entity/prop-decals';
import { addGoneSupports, forgetGoneSupports, keepsSupports } from './gone-supports';
import { isPartial, propsTouching } from './partial-props';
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

    /** Settles the surroundings of a structure of its site, and returns their props. See `settle`. */
    spreadFrom(structure: Structure, size: number): Prop[] {
        const props = [...settle(structure, size, this.site)].map(member => this.site.props.get(member)!);
        for (const prop of props) {
            this.takeDepartures(prop);
            forgetGoneSupports(prop);
        }
        return props;
    }

    /** The same for some props that may have lost supports. One that has been reset cannot tell where. */
    spreadFromSuspects(suspects: readonly Prop[]): void {
        const sizes = new Map(suspects.map(prop => [prop, prop.goneSupports.length > 0 ? 1 : Infinity]));
        for (const [prop, size] of sizes) {
            for (const settled of this.spreadFrom(this.site.enter(prop), size)) {
                if (sizes.get(settled)! <= size) sizes.delete(settled);
            }
        }
    }

    /** Gives a prop the health that stands, and queues its events. `amount` is the points of the hit on what stands. */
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
    private takeDepartures(prop: Prop): void {
        const structure = prop.structure!, departures = structure.departures.splice(0);
        if (departures.length === 0) return;
        if (!this.losses.has(prop)) this.losses.set(prop, { detached: [], region: new Bounds() });
        const { detached, region } = this.losses.get(prop)!;
        const solids = departures.flatMap(({ clusters }) =>
            clusters.map(cluster => worldSolid(structure, structure.standing, cluster)));
        detached.push(...departures.map(departure => describeDeparture(structure, departure)));
        for (const { position, half } of solids) region.addSphere(position, length(half) + TOUCH_GAP);

        const touching = propsTouching(prop), neighbours = touching.filter(isPartial);
        if (neighbours.length < touching.length) this.registry.falls.goneSupports.push(solids);
        for (const other of neighbours.filter(keepsSupports)) addGoneSupports(other, boxesAsBuilt(structure));
    }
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
