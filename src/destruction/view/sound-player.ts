import type { AppBase, SoundManager, Vec3 } from 'playcanvas';
import { DISTANCE_INVERSE, Sound, SoundInstance3d } from 'playcanvas';
import { hashToUnit } from '../../core/random';
import type { Vector } from '../../core/vector';
import { AudioOutput } from '../../engine/audio-output';
import type { TimbreName } from './synth';
import { SAMPLE_RATE, synthesize } from './synth';

/** How many sounds play at once. One more cuts off the oldest. */
const MAX_PLAYING = 32;
/** Metres within which a sound is at its full volume. */
const FULL_VOLUME_RANGE = 5;

/** Plays the sounds of hits and breaks, on a ring of the engine's sound instances. */
export class SoundPlayer {
    private readonly instances: SoundInstance3d[] = [];
    private readonly builtIns = new Map<TimbreName, { readonly hit: Sound; readonly break: Sound }>();
    private playCount = 0;
    /** Null until a prop has a sound, so that a silent game gets no audio context. */
    private output: AudioOutput | null = null;

    constructor(private readonly app: AppBase) {}

    /** Synthesizes the two built-in sounds of a timbre. */
    prepare(timbre: TimbreName): void {
        if (this.builtIns.has(timbre) || typeof AudioBuffer !== 'function') return;
        this.output ??= new AudioOutput(this.app);
        this.builtIns.set(timbre, { hit: createSound(timbre, false), break: createSound(timbre, true) });
    }

    /** Null on a platform that has no audio. */
    builtIn(timbre: TimbreName, isBreak: boolean): Sound | null {
        return this.builtIns.get(timbre)?.[isBreak ? 'break' : 'hit'] ?? null;
    }

    play(sound: Sound, at: Vector, volume: number): void {
        if (!this.app.soundManager) return;
        this.output ??= new AudioOutput(this.app);
        const position = this.output.place(at);
        this.output.whenAudible(manager => this.start(manager, sound, position, volume));
    }

    destroy(): void {
        this.output?.destroy();
        for (const instance of this.instances) instance.stop();
    }

    private start(manager: SoundManager, sound: Sound, position: Vec3, volume: number): void {
        const index = this.playCount++ % MAX_PLAYING;
        const options = { distanceModel: DISTANCE_INVERSE, refDistance: FULL_VOLUME_RANGE };
        this.instances[index] ??= new SoundInstance3d(manager, sound, options);
        const instance = this.instances[index];
        instance.stop();
        instance.sound = sound;
        instance.volume = volume;
        instance.position = position;
        instance.pitch = 0.9 + hashToUnit(this.playCount, 0) / 5;
        instance.play();
    }
}

function createSound(timbre: TimbreName, isBreak: boolean): Sound {
    const samples = synthesize(timbre, isBreak);
    const buffer = new AudioBuffer({ length: samples.length, sampleRate: SAMPLE_RATE });
    buffer.getChannelData(0).set(samples);
    return new Sound(buffer);
}
