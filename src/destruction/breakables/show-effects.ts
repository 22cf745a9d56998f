import type { Sound, Vec3 } from 'playcanvas';
import { packColor } from '../../core/color';
import type { Vector } from '../../core/vector';
import { ONE, ZERO, addScaled, clamp, length, limit, normalize, scale, subtract, vector } from '../../core/vector';
import { resourceOf } from '../../engine/resources';
import type { PropConfig } from '../profiles/config';
import type { ChipBurst } from '../view/chips';
import type { EffectTemplate } from '../view/effect-pool';
import type { Breakable } from './breakable';
import type { BreakableWorld } from './breakable-world';

/** The count of chips, their random speed in metres a second, and their size as a fraction of the breakable's. */
const HIT_CHIPS = { count: 6, speed: 1.5, size: 0.035 };
const BREAK_CHIPS = { count: 16, speed: 2.5, size: 0.06 };
/** Metres a second: out of the surface for a hit's chips, and upward and at most for a break's. */
const HIT_CHIP_SPEED = 2;
const BREAK_CHIP_LIFT = 1.5;
const MAX_BREAK_CHIP_SPEED = 10;
/** How far from the hit a break's chips start, as a fraction of the breakable's least half extent. */
const HIT_SPREAD = 0.25;
/** Metres. */
const MIN_CHIP_SIZE = 0.005;
const MAX_CHIP_SIZE = 0.15;

interface ParticleBurst extends Pick<ChipBurst, 'center' | 'spread' | 'velocity'> {
    readonly chips: typeof HIT_CHIPS;
}

/** Creates ahead of time what the first hit on a breakable would otherwise wait for. */
export function prepareEffects({ effects }: BreakableWorld, { particles, sound, maxDecals }: PropConfig): void {
    if (particles) effects.prepareChips();
    if (maxDecals > 0) effects.prepareCrack();
    if (sound !== 'none') effects.sounds.prepare(sound);
}

/** The sound, particles and decal of damage that a breakable survives, each within its budget. */
export function showHitEffects(
    breakables: BreakableWorld, breakable: Breakable, point: Vec3, leavesDecal: boolean
): void {
    const { config, box } = breakable;
    const velocity = subtract(vector(), point, box.position);
    normalize(velocity);
    scale(velocity, velocity, HIT_CHIP_SPEED);
    playSound(breakables, config, false, point);
    const burst = { chips: HIT_CHIPS, center: point, spread: ZERO, velocity };
    emitParticles(breakables, config, config.hitEffect, length(box.half), burst);
    if (leavesDecal && config.maxDecals > 0 && breakables.budgets.admit('decals')) {
        breakable.host.addDecal?.(breakable, point);
    }
}

export function playBreakSound(breakables: BreakableWorld, { config, box }: Breakable, point = box.position): void {
    playSound(breakables, config, true, point);
}

/** The particles of so many cubic metres that have come loose from a structure, within their budget. */
export function showDetachDust(
    breakables: BreakableWorld, { config }: Breakable, center: Vector, volume: number
): void {
    const radius = Math.cbrt(volume), spread = scale(vector(), ONE, radius / 2);
    const velocity = scale(vector(), breakables.world.up, BREAK_CHIP_LIFT);
    emitParticles(breakables, config, config.breakEffect, radius, { chips: BREAK_CHIPS, center, spread, velocity });
}

/**
 * The particles of a break, within their budget.
 * @param point - Where they come from. With none, they come from all about the breakable's middle.
 */
export function showBreakDust(
    breakables: BreakableWorld, breakable: Breakable, point: Vector | undefined, hitVelocity: Vector
): void {
    const { config, box } = breakable;
    const center = point ?? box.position;
    const extent = Math.min(box.half.x, box.half.y, box.half.z) * (point ? HIT_SPREAD : 1);
    const spread = vector(extent, extent, extent);
    const velocity = addScaled(vector(), hitVelocity, breakables.world.up, BREAK_CHIP_LIFT);
    limit(velocity, MAX_BREAK_CHIP_SPEED);
    const burst = { chips: BREAK_CHIPS, center, spread, velocity };
    emitParticles(breakables, config, config.breakEffect, length(box.half), burst);
}

/** A pass. Disables the effects that have finished, and frees the chips once no breakable is left to emit any. */
export function updateEffects({ effects, world, byId, poolCount }: BreakableWorld): void {
    effects.templates.update(world.time);
    if (byId.size + poolCount === 0) effects.freeIdleChips();
}

function playSound(breakables: BreakableWorld, config: PropConfig, isBreak: boolean, position: Vector): void {
    const { budgets, effects: { sounds } } = breakables;
    const custom = isBreak ? config.breakSound : config.hitSound;
    const builtIn = config.sound === 'none' ? null : config.sound;
    if (config.volume === 0 || !(custom || builtIn) || !budgets.admit('sounds')) return;
    const sound = custom ? resourceOf<Sound>(custom) : sounds.builtIn(builtIn!, isBreak);
    // Each further sound of a frame is quieter, since many at full volume would add up until they clip.
    const volume = config.volume / Math.max(budgets.frame.soundsAdmitted, 1) ** 0.75;
    if (sound) sounds.play(sound, position, volume);
}

/** Plays the game's template if there is one, and otherwise emits the built-in chips. */
function emitParticles(
    { budgets, effects, world }: BreakableWorld, config: PropConfig, template: EffectTemplate | null, radius: number,
    { chips, center, spread, velocity }: ParticleBurst
): void {
    if (!config.particles || !budgets.admit('effects')) return;
    if (template) {
        effects.templates.start(template, center, world.time);
        return;
    }
    const { r, g, b } = config.effectColor, { count, speed } = chips;
    const size = clamp(radius * chips.size, MIN_CHIP_SIZE, MAX_CHIP_SIZE);
    effects.chips!.emit({ center, spread, velocity, size, count, speed, color: packColor(r, g, b) });
}
