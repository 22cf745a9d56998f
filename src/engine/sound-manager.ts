import type { AppBase, SoundManager } from 'playcanvas';

/** The app's sound manager, which the engine does not document. Null unless a sound would be heard at once. */
export function audibleSoundManager({ soundManager }: AppBase): SoundManager | null {
    // A browser holds sounds back until the player first acts, and would then play them all at once.
    const isAllowed = globalThis.navigator?.userActivation?.hasBeenActive ?? true;
    return soundManager && !soundManager.suspended && isAllowed && soundManager.context ? soundManager : null;
}
