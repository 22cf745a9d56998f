import type { Vector } from '../../core/vector';
import { ZERO, limit } from '../../core/vector';
import type { Pool } from '../../instances/data/pool';
import type { DebrisSource } from '../assets/breakable-assets';
import { poseMorph } from '../assets/morph-pose';
import { poseSkin } from '../assets/skin-pose';
import type { PropConfig } from '../profiles/config';
import type { PieceStyle } from '../view/piece-draws';
import type { Breakable } from './breakable';
import type { BreakableWorld } from './breakable-world';
import type { DebrisTraits } from './create-group';
import { createDebrisGroup } from './create-group';
import type { DamageEvent, DamageInput, DamageResult } from './damage';
import type { DebrisGroup } from './debris';
import { addDebrisGroup, hasRoomForFracture } from './debris';
import { drawDebris } from './draw-debris';
import { playBreakSound, showBreakDust } from './show-effects';
import type { BreakConditions } from './spawn-pieces';
import { spawnPieces } from './spawn-pieces';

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
    const group = createGroup(breakables, config, source, style, {
        isFracture: source === assets.fracture,
        density: mass / volume,
        volumeFactor: transform.volumeFactor,
        height: transform.position.y
    });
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
        const { volumeFactor, position: { y: height } } = transform;
        const density = config.density * model.value.materialVolume(config, transform) / (pieces.volume * volumeFactor);
        group = createGroup(breakables, config, extras, extras.style(), {
            isFracture: false, density, volumeFactor, height
        });
        addDebrisGroup(group, breakable.id);
        const pose = poseSkin(extras, pieces, transform);
        spawnPieces(breakables.world, group.pool, pieces, { ...whole, pose, isShown: () => true });
    }
    set.release();
    model.release();
    return group;
}

/** An empty group, with a pool that is ready to be drawn. */
export function createGroup(
    breakables: BreakableWorld, config: PropConfig, { set }: DebrisSource, style: PieceStyle, traits: DebrisTraits
): DebrisGroup {
    const draw = (pool: Pool): (() => void) => drawDebris(breakables.app, set.value, style, pool);
    return createDebrisGroup(breakables, config, set, traits, draw);
}
