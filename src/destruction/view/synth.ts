import { hashToUnit } from '../../core/random';
import type { SubstanceName } from '../profiles/profile';

export const SAMPLE_RATE = 22050;

/** A struck thing rings at about `pitch` hertz for `ring` seconds, under a burst of noise that `dullness` filters. */
const TIMBRES = {
    wood: { pitch: 260, ring: 0.025, noise: 0.9, dullness: 0.55 },
    stone: { pitch: 120, ring: 0.03, noise: 2.2, dullness: 0.8 },
    glass: { pitch: 2400, ring: 0.07, noise: 0.5, dullness: 0 },
    ceramic: { pitch: 1150, ring: 0.03, noise: 0.7, dullness: 0.2 }
};
/** The lowest modes of a free bar, as factors on its pitch. */
const MODES = [1, 2.76, 5.4];
const BREAK_KNOCKS = 14;
const BREAK_TIME = 0.35;

/** The built-in sounds, which cost no download: a hit is one knock, and a break is a cascade of them. */
export function synthesize(kind: SubstanceName, isBreak: boolean): Float32Array {
    const { ring } = TIMBRES[kind];
    const samples = new Float32Array(Math.ceil(((isBreak ? BREAK_TIME : 0) + ring * 6) * SAMPLE_RATE));
    for (let n = 0; n < (isBreak ? BREAK_KNOCKS : 1); n++) {
        const late = (n / BREAK_KNOCKS) ** 2 * (0.6 + 0.4 * hashToUnit(n, 0));
        const start = Math.floor(late * BREAK_TIME * SAMPLE_RATE);
        addKnock(samples.subarray(start, start + ring * 6 * SAMPLE_RATE), kind, n, 1 - late);
    }
    const peak = samples.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
    return samples.map(value => value / peak * (isBreak ? 0.8 : 0.5));
}

function addKnock(out: Float32Array, kind: SubstanceName, seed: number, loudness: number): void {
    const { pitch, ring, noise, dullness } = TIMBRES[kind];
    const step = pitch * (0.6 + 1.2 * hashToUnit(seed, 1)) * 2 * Math.PI / SAMPLE_RATE;
    const modes = MODES.filter(mode => mode * step < Math.PI), decay = Math.exp(-1 / ring / SAMPLE_RATE);
    for (let i = 0, level = loudness, hiss = 0; i < out.length; i++, level *= decay) {
        hiss += (hashToUnit(seed, i) * 2 - 1 - hiss) * (1 - dullness);
        out[i] += hiss * noise * level * level * 2;
        for (let k = 0; k < modes.length; k++) out[i] += Math.sin(i * step * modes[k]) * level / (k + 2);
    }
}
