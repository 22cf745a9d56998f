import type { Vector } from '../../core/vector';
import { ZERO, limit } from '../../core/vector';
import { Pool } from '../../instances/data/pool';
import type { DebrisSource } from '../assets/breakable-assets';
import { poseMorph } from '../assets/morph-pose';
import { poseSkin } from '../assets/skin-pose';
import type { PieceStyle } from '../view/piece-draws';
import type { Breakable } from './breakable';
import type { BreakableWorld } from './breakable-world';
import type { DamageEvent, DamageInput, DamageResult } from './damage';
import { DebrisGroup, addDebrisGroup, hasRoomForFracture } from './debris';
import { drawDebris } from './draw-debris';
import { PieceSplitter } from './piece-splitter';
import { playBreakSound, showBreakDust } from './show-effects';
import type { BreakConditions } from './spawn-pieces';
import { debrisSettings, spawnPieces } from './spawn-pieces';

/** Metres a second. Scattered chunks start apart from each other, and with a slower burst they would merely drop. */
const MIN_SCATTER_SPEED = 1.5;
/**
 * Metres a second that a shot or a blow can give the pieces as a whole. A bullet goes through a bottle, and takes most
 * of its impulse with it.
 */
const MAX_SHOT_SPEED = 5;

/** Shows as much of a break as the budgets allow, and records in `result` how much that was. */
export function showBreak(
    breakables: BreakableWorld, breakable: Breakable, input: DamageInput, event: DamageEvent, result: DamageResult
): void {
    const isAdmitted = breakable.config.mode === 'none' || breakables.budgets.admit('events');
    result.suppressedByBudget = !isAdmitted;
    const source = isAdmitted ? chooseDebris(breakables, breakable, result) : null;
    const velocity = source ? createDebris(breakables, breakable, source, input, event) : input.addedVelocity ?? ZERO;
    if (isAdmitted) playBreakSound(breakables, breakable);
    showBreakDust(breakables, breakable, source ? input.point : undefined, velocity);
}

/** The fracture if it is ready and within budget, or else the scatter, or else null. Records the choice in `result`. */
function chooseDebris(breakables: BreakableWorld, breakable: Breakable, result: DamageResult): DebrisSource | null {
    const { budgets, debris } = breakables;
    const { fracture, scatter } = breakable.assets;
    const canScatter = !!scatter?.set.value.pieces;
    if (breakable.config.mode === 'fracture') {
        const isReady = !!fracture?.set.value.pieces;
        if (isReady && hasRoomForFracture(debris)) {
            budgets.count('fracturesAdmitted');
            result.presentation = 'fracture';
            return fracture;
        }
        if (isReady) budgets.count('fracturesDenied');
        if (canScatter) budgets.count(isReady ? 'budgetFallbacks' : 'unpreparedFallbacks');
        result.usedFallback = canScatter;
        result.suppressedByBudget = isReady && !canScatter;
    }
    if (!canScatter) return null;
    result.presentation = 'scatter';
    return scatter;
}

/** Replaces a breakable with pieces in flight. Returns the velocity that the damage gave them as a whole. */
function createDebris(
    breakables: BreakableWorld, breakable: Breakable, source: DebrisSource, input: DamageInput, event: DamageEvent
): Vector {
    const { config, transform, assets } = breakable;
    const pieces = source.set.value.pieces!;
    const motion = breakable.host.motionOf(breakable);
    const volume = pieces.volume * transform.volumeFactor;
    // Scattered chunks are solid, and may well have more volume than the walls that they stand for.
    const isHollowScatter = config.thickness > 0 && source !== assets.fracture;
    const material = isHollowScatter ? assets.model.value.materialVolume(config, transform) : volume;
    const mass = motion.mass || config.mass || config.density * material;
    const style = source.style();
    const group = createGroup(breakables, breakable, source, style, mass / volume);
    breakable.debris = group;
    addDebrisGroup(group, breakable.id);

    const hitVelocity = event.impulse.clone().divScalar(mass);
    if (input.addedVelocity) hitVelocity.add(input.addedVelocity);
    else if (!input.isAlreadyPushed) limit(hitVelocity, MAX_SHOT_SPEED);
    const skinPose = poseSkin(assets, pieces, transform);
    const conditions: BreakConditions = {
        transform,
        pose: poseMorph(assets, pieces, skinPose ?? (() => transform)) ?? skinPose,
        box: breakable.box,
        motion,
        // The world of instances learns of a change only at the next step.
        gravity: breakables.app.systems.rigidbody?.gravity ?? ZERO,
        hitPoint: event.point,
        hitVelocity,
        burstSpeed: group.isFracture ? config.burstSpeed : Math.max(config.burstSpeed, MIN_SCATTER_SPEED),
        seed: breakable.serial,
        color: breakable.color,
        isShown: source.set.value.showsPiece(style)
    };
    spawnPieces(breakables.world, group.pool, pieces, conditions);
    group.extras = createExtras(breakables, breakable, conditions);
    return hitVelocity;
}

/** A break never waits for a fracture, so a part that has only just been shown comes away in one piece. */
function createExtras(breakables: BreakableWorld, breakable: Breakable, whole: BreakConditions): DebrisGroup | null {
    const { config, transform, assets } = breakable, extras = assets.leaseExtras();
    if (!extras) return null;
    const { set, model } = extras, { pieces } = set.value;
    let group: DebrisGroup | null = null;
    if (pieces) {
        const filledShare = model.value.materialVolume(config, transform) / (pieces.volume * transform.volumeFactor);
        group = createGroup(breakables, breakable, extras, extras.style(), config.density * filledShare);
        addDebrisGroup(group, breakable.id);
        const pose = poseSkin(extras, pieces, transform);
        spawnPieces(breakables.world, group.pool, pieces, { ...whole, pose, isShown: () => true });
    }
    set.release();
    model.release();
    return group;
}

/** An empty group, with a pool that is ready to be drawn. */
function createGroup(
    breakables: BreakableWorld, { config, transform, assets }: Breakable, source: DebrisSource, style: PieceStyle,
    density: number
): DebrisGroup {
    // Debris may outlive its breakable, so it takes a lease of its own.
    const lease = breakables.cache.retain(source.set);
    const pool = new Pool(debrisSettings(config, density, transform.position.y), breakables.pluginRoot.entity, null);
    const stopDrawing = drawDebris(breakables.app, lease.value, style, pool);
    const pieces = lease.value.pieces!;
    pool.pieces = pieces.shapes;
    const splitter = new PieceSplitter(breakables.world, pool, pieces, transform);
    return new DebrisGroup(breakables.debris, pool, splitter, source === assets.fracture, config.persistent, () => {
        stopDrawing();
        lease.release();
    });
}
