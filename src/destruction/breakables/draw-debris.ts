import type { AppBase } from 'playcanvas';
import { ParameterSet, afterParameterChange } from '../../engine/parameters';
import type { Pool } from '../../instances/data/pool';
import type { PieceSet } from '../assets/piece-set';
import type { PartLook, PieceStyle } from '../view/piece-draws';
import type { RigidPieces } from '../view/piece-page';

/**
 * Draws a pool as the pieces of a set, and returns a function to stop. The pieces follow the parameters that the model
 * had as it broke, or else a flash from the last hit would stay on them for good. A structure follows any.
 */
export function drawDebris(
    app: AppBase, set: PieceSet, style: PieceStyle, pool: Pool | null, rigid: RigidPieces | null = null
): () => void {
    let close: (() => void) | null = set.draw(style, pool, rigid);
    let isStale = false;
    const redraw = (): void => {
        isStale = false;
        if (!close) return;
        close();
        const looks = style.looks.map(look => ({ ...look, parameters: ParameterSet.copyOf(look.source) }));
        close = set.draw({ ...style, looks }, pool, rigid);
    };
    // A game changes one part after another, so the pieces wait for the end of its scripts.
    const markStale = (): void => {
        if (close && !isStale) app.once('update', redraw);
        isStale = true;
    };
    const followed = style.looks.filter(({ parameters }) => rigid || parameters.values.size > 0);
    const stopFollowing = followParameters(followed, markStale);
    return () => {
        stopFollowing();
        close?.();
        close = null;
    };
}

/** Returns a function to stop. The model may outlive its debris, and must not keep that in memory then. */
function followParameters(looks: readonly PartLook[], listener: (() => void) | null): () => void {
    for (const { source } of looks) {
        if (source) afterParameterChange('debris', source, () => listener?.());
    }
    return () => (listener = null);
}
