import { Vec3 } from 'playcanvas';
import type { Vector } from '../../../core/vector';
import { addScaled, copy, scale } from '../../../core/vector';
import { isStanding } from '../../breakables/breakable';
import { playBreakSound, showDetachDust } from '../../breakables/show-effects';
import { massOfClusters } from '../../structures/mass';
import { volumeOfClusters } from '../../structures/parts';
import { crack, loosen } from '../../structures/split';
import type { RigidPart } from '../../structures/structure';
import { wearNear } from '../../structures/wear';
import { massOfProp, strikeProp } from '../entity/fall-damage';
import type { IslandLanding, Prop } from '../entity/prop';
import { crushedShareOf, severityOf } from './impacts';
import { isPartial } from './partial-props';
import { showChanges } from './show-structure';

/** A landing on a corner takes only about a third of an island's momentum. Anything lighter than that has given way. */
const MIN_STOPPED_SHARE = 1 / 3;
/** How often an island is halved for each unit of severity, and at most. */
const CRACKS_PER_SEVERITY = 8;
const MAX_CRACKS = 3;
/** The share of its speed that an island keeps as it breaks, so that what was above falls on through the wreck. */
const KEPT_SHARE = 0.5;

/** Damages the props that an island has landed on, and the island itself unless they have all given way. */
export function landIsland(prop: Prop, island: RigidPart, landing: IslandLanding): void {
    const { blows, impulse } = landing, mass = massOfClusters(prop.structure!, island.clusters);
    const targets = [...blows.keys()].filter(target => !!target).sort((a, b) => a.serial - b.serial);
    const totalMass = targets.reduce((sum, target) => sum + massOfProp(target), mass);
    for (const target of targets) {
        const { speed, point } = blows.get(target)!;
        strikeProp(target, { mass: mass / blows.size, speed, point: copy(new Vec3(), point), source: prop.entity });
    }
    if (!island.body) return;
    if (targets.length === blows.size && targets.every(target => !isStanding(target) && !isPartial(target))) {
        scale(island.velocity, landing.velocity, mass / totalMass);
        scale(island.spin, landing.spin, mass / totalMass);
        island.body.setVelocities(island.velocity, island.spin);
        return;
    }
    const { speed, point } = [...blows.values()].reduce((a, b) => (b.speed > a.speed ? b : a));
    breakFurther(prop, island, landing, Math.min(speed, impulse / mass / MIN_STOPPED_SHARE), point);
}

function breakFurther(prop: Prop, island: RigidPart, before: IslandLanding, speed: number, point: Vector): void {
    const structure = prop.structure!, { material, tree, transform } = structure, { breakables } = prop.registry;
    const multiplier = prop.health.multiplierOf('fall'), severity = severityOf(speed, material) * multiplier;
    if (severity === 0) return;
    for (const key of ['velocity', 'spin'] as const) {
        addScaled(island[key], scale(island[key], island[key], 1 - KEPT_SHARE), before[key], KEPT_SHARE);
    }
    const volume = volumeOfClusters(island.clusters) * Math.min(crushedShareOf(speed, material) * multiplier, 1);
    const crushed = wearNear(structure, island, volume / tree.volume, point, Infinity);
    for (const part of loosen(structure, island, crushed, null)) {
        crack(structure, part, Math.min(Math.round(severity * CRACKS_PER_SEVERITY), MAX_CRACKS));
    }
    if (structure.changedIslands.size === 0) return;
    if (showChanges(prop)) playBreakSound(breakables, prop, point);
    showDetachDust(breakables, prop, point, volume * transform.volumeFactor);
}
