// The supports that have gone since the last step, to and from a save. Without them, what they held would hang there.
import { loadQuaternion } from '../../core/quaternion';
import { MAX_COORDINATE } from '../../core/validate';
import { ONE, load, toArray, vector } from '../../core/vector';
import { ShapeKind, primitiveShape } from '../../geometry/shape';
import { Solid } from '../../geometry/solid';
import type { SavedBoxes } from '../../save/format';
import { RemovedSupport, SupportKind } from '../data/removed-supports';
import type { World } from '../data/world';

const UNIT_BOX = primitiveShape(ShapeKind.Box, ONE);

export function captureRemovedSupports({ supports: { removed } }: World): SavedBoxes | null {
    return captureBoxes(Array.from({ length: removed.size }, (_, i) => removed.read(i, new RemovedSupport()).solid));
}

export function restoreRemovedSupports({ supports: { removed } }: World, saved: SavedBoxes | null): void {
    for (const box of restoreBoxes(saved)) removed.push(box, SupportKind.Inexact, null);
}

/** A save has no shapes, so it holds the box around each solid. Null if there are none. */
export function captureBoxes(solids: readonly Solid[]): SavedBoxes | null {
    const boxes = solids.map(({ position, rotation: { x, y, z, w }, half, rounding }) => ({
        center: toArray(position),
        rotation: [x, y, z, w],
        half: toArray(half).map(each => Math.min(each + rounding, MAX_COORDINATE))
    }));
    return boxes.length > 0 ? boxes : null;
}

export function restoreBoxes(saved: SavedBoxes | null): Solid[] {
    return (saved ?? []).map(({ center, rotation, half }) => {
        const box = new Solid().setShape(UNIT_BOX, load(vector(), half, 0));
        load(box.position, center, 0);
        loadQuaternion(box.rotation, rotation, 0);
        return box;
    });
}
