import type { AppBase } from 'playcanvas';
import { DISTANCE_INVERSE, Sound, SoundInstance3d, Vec3 } from 'playcanvas';
import { hashToUnit } from '../../core/random';
import type { Vector } from '../../core/vector';
import { copy } from '../../core/vector';
import type { BuiltInSound } from '../profiles/profile';
import { SAMPLE_RATE, synthesize } from './synth';

/** Sounds that play at once. The next one cuts off the oldest. */
const MAX_VOICES = 32;
/** Metres within which a sound is at its full volume. */
const FULL_VOLUME_RANGE = 5;

const position = new Vec3();

/** Plays the sounds of hits and breaks, on a pool of the engine's voices. */
export class Voices {
    private readonly voices: SoundInstance3d[] = [];
    private readonly sounds = new Map<BuiltInSound, Sound[]>();
    private played = 0;

    constructor(private readonly app: AppBase) {}

    prepare(kind: BuiltInSound): void {
        if (kind === 'none' || this.sounds.has(kind) || typeof AudioBuffer !== 'function') return;
        this.sounds.set(kind, [false, true].map((isBreak) => {
            const samples = synthesize(kind, isBreak);
            const buffer = new AudioBuffer({ length: samples.length, sampleRate: SAMPLE_RATE });
            buffer.getChannelData(0).set(samples);
            return new Sound(buffer);
        }));
    }

    /** Null on a platform that has no sound. */
    builtIn(kind: BuiltInSound, isBreak: boolean): Sound | null {
        return this.sounds.get(kind)?.[+isBreak] ?? null;
    }

    play(sound: Sound, at: Vector, volume: number): void {
        const manager = this.app.soundManager;
        // A browser holds sounds back until the player first acts, and would then play them all at once.
        const isAllowed = globalThis.navigator?.userActivation?.hasBeenActive ?? true;
        if (!manager || manager.suspended || !isAllowed || !manager.context) return;
        const options = { distanceModel: DISTANCE_INVERSE, refDistance: FULL_VOLUME_RANGE };
        const voice = this.voices[this.played++ % MAX_VOICES] ??= new SoundInstance3d(manager, sound, options);
        voice.stop();
        Object.assign(voice, {
            sound,
            volume,
            position: copy(position, at),
            pitch: 0.9 + hashToUnit(this.played, 0) / 5
        });
        voice.play();
    }

    destroy(): void {
        for (const voice of this.voices) voice.stop();
    }
}
