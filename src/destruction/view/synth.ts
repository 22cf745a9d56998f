import { hashToUnit } from '../../core/random';

export const SAMPLE_RATE = 22050;

/**
 * How each material sounds when it is struck. It rings at about `pitch` hertz, and dies away with a time constant of
 * `decayTime` seconds. Over that lies noise at the level `noise`, low-pass filtered by `dullness`, from 0 to 1.
 */
const TIMBRES = {
    wood: { pitch: 260, decayTime: 0.025, noise: 0.9, dullness: 0.55 },
    stone: { pitch: 120, decayTime: 0.03, noise: 2.2, dullness: 0.8 },
    glass: { pitch: 2400, decayTime: 0.07, noise: 0.5, dullness: 0 },
    ceramic: { pitch: 1150, decayTime: 0.03, noise: 0.7, dullness: 0.2 }
};
export type TimbreName = keyof typeof TIMBRES;

/** The lowest modes of vibration of a free bar, as factors on its pitch. */
const MODES = [1, 2.76, 5.4];
/** The length of a knock, in time constants. */
const KNOCK_LENGTH = 6;
/** A break is this many knocks, which start within this many seconds. */
const BREAK_KNOCKS = 14;
const BREAK_TIME = 0.35;

/** The samples of a built-in sound, which costs no download. A hit is one knock, and a break is a cascade of them. */
export function synthesize(timbre: TimbreName, isBreak: boolean): Float32Array {
    const knockTime = TIMBRES[timbre].decayTime * KNOCK_LENGTH;
    const duration = (isBreak ? BREAK_TIME : 0) + knockTime;
    const samples = new Float32Array(Math.ceil(duration * SAMPLE_RATE));
    for (let n = 0; n < (isBreak ? BREAK_KNOCKS : 1); n++) {
        // A fraction of BREAK_TIME. Later knocks are further apart, and quieter.
        const delay = (n / BREAK_KNOCKS) ** 2 * (0.6 + 0.4 * hashToUnit(n, 0));
        const start = Math.floor(delay * BREAK_TIME * SAMPLE_RATE);
        addKnock(samples.subarray(start, start + knockTime * SAMPLE_RATE), timbre, n, 1 - delay);
    }
    const peak = samples.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
    return samples.map(value => value / peak * (isBreak ? 0.8 : 0.5));
}

function addKnock(out: Float32Array, timbre: TimbreName, seed: number, loudness: number): void {
    const { pitch, decayTime, noise, dullness } = TIMBRES[timbre];
    const radiansPerSample = pitch * (0.6 + 1.2 * hashToUnit(seed, 1)) * 2 * Math.PI / SAMPLE_RATE;
    // A mode above half the sample rate would alias.
    const modes = MODES.filter(mode => mode * radiansPerSample < Math.PI);
    const decay = Math.exp(-1 / decayTime / SAMPLE_RATE);
    let level = loudness;
    let filteredNoise = 0;
    for (let i = 0; i < out.length; i++) {
        filteredNoise += (hashToUnit(seed, i) * 2 - 1 - filteredNoise) * (1 - dullness);
        out[i] += filteredNoise * noise * level * level * 2;
        for (let k = 0; k < modes.length; k++) out[i] += Math.sin(i * radiansPerSample * modes[k]) * level / (k + 2);
        level *= decay;
    }
}
