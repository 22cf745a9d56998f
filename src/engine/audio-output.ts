import type { AppBase, Entity, SoundManager } from 'playcanvas';
import { Quat, Vec3 } from 'playcanvas';
import type { Vector } from '../core/vector';
import { copy } from '../core/vector';

/** The events in which a browser lets audio start. The engine misses keys, and the end of a touch that iOS wants. */
const GESTURES = ['pointerdown', 'touchend', 'keydown'];
/** Milliseconds after a gesture within which a sound may wait for the audio that the gesture is starting. */
const START_UP_MS = 250;

const rotation = new Quat();

/** The app's sound manager, which the engine does not document: whether a sound would be heard, and from where. */
export class AudioOutput {
    private resuming: Promise<void> | null = null;
    private startUpEnds = 0;

    constructor(private readonly app: AppBase) {
        for (const type of GESTURES) globalThis.addEventListener?.(type, this.unlock, true);
        // A context takes a moment to start, so one that is allowed already is made before the first sound.
        void this.context;
    }

    /** Calls `play` unless its sound would be held back: a suspended context plays all that it has held at once. */
    whenAudible(play: (manager: SoundManager) => void): void {
        const { startUpEnds } = this;
        if (this.context?.state === 'running') play(this.app.soundManager);
        else if (performance.now() < startUpEnds) {
            void this.resuming!.then(() => {
                if (performance.now() < startUpEnds && this.context?.state === 'running') play(this.app.soundManager);
            });
        }
    }

    /**
     * Where to play a sound that comes from a point. With no audiolistener the engine listens from the origin, so the
     * sound is put where it lies to that listener as the point does to the camera.
     */
    place(point: Vector): Vec3 {
        const { systems, soundManager: { listener } } = this.app;
        const position = copy(new Vec3(), point);
        const hasListener = !!(systems.audiolistener as { current?: Entity | null } | undefined)?.current;
        const camera = hasListener ? null : systems.camera?.cameras.find(each => !each.renderTarget)?.entity;
        if (!camera) return position;
        rotation.copy(camera.getRotation()).invert().transformVector(position.sub(camera.getPosition()), position);
        rotation.setFromMat4(listener.getOrientation()).transformVector(position, position);
        return position.add(listener.getPosition());
    }

    destroy(): void {
        for (const type of GESTURES) globalThis.removeEventListener?.(type, this.unlock, true);
    }

    /** Made on first use. Null while the game has suspended sound, and until the player has acted. */
    private get context(): AudioContext | null {
        const { soundManager } = this.app;
        const isAllowed = globalThis.navigator?.userActivation?.hasBeenActive ?? true;
        return soundManager && !soundManager.suspended && isAllowed ? soundManager.context : null;
    }

    private readonly unlock = (): void => {
        const { context } = this;
        if (!context || context.state === 'running') return;
        this.startUpEnds = performance.now() + START_UP_MS;
        // It is rejected if the app is destroyed meanwhile.
        this.resuming = context.resume().catch(() => {});
    };
}
