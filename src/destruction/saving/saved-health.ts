// The health of a prop or a breakable instance, to and from a save.
import type { SavedHealth } from '../../save/format';
import type { Health } from '../breakables/health';

/** Null if it has all of its health, or none. */
export function captureHealth({ points, state, fraction }: Health): SavedHealth | null {
    const isImplied = state === 'destroyed' || (state === 'intact' && fraction === 1);
    return isImplied ? null : { points, isDamaged: state === 'damaged' };
}

/** A new build may have given it less health than it had left. */
export function restoreHealth(health: Health, saved: SavedHealth | null): void {
    health.restore();
    if (!saved) return;
    health.points = Math.min(saved.points, health.points) || health.points;
    health.state = saved.isDamaged ? 'damaged' : 'intact';
}
