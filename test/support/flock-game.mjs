import { addFlock, workersIdle } from './flocks.mjs';
import { useGame } from './game.mjs';

/** Attributes that switch off every steering force, so that an agent only keeps its speed. */
export const INERT = Object.freeze({ separationWeight: 0, alignmentWeight: 0, cohesionWeight: 0, wanderWeight: 0 });

/** As `useGame`, with no Ammo. The game has `addFlock`, whose flocks have no workers unless they ask. */
export function useFlockGame(options = {}) {
    const test = useGame({ loadAmmo: () => undefined, floor: false, ...options });
    return (title, body) => test(title, (game, logs) => body(Object.assign(game, {
        addFlock: (properties, more) => addFlock(game.app, { workers: 0, ...properties }, more),

        /** Runs frames, and waits before each for the flock's workers, so that none is late. */
        async framesInStep(count, dt = 1 / 60) {
            for (let i = 0; i < count; i++) {
                await workersIdle(game.sim);
                game.frames(1, dt);
            }
        }
    }), logs));
}

/** The vectors of a flat array, as arrays. */
export function triples(values) {
    return Array.from({ length: values.length / 3 }, (_, i) => [values[i * 3], values[i * 3 + 1], values[i * 3 + 2]]);
}
