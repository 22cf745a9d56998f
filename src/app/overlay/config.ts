import type { Schema } from '../../core/schema';
import { checkBoolean, numberIn, oneOf } from '../../core/validate';

/** @enum {string} */
export const OverlayCorner = {
    'Top left': 'topLeft', 'Top right': 'topRight', 'Bottom left': 'bottomLeft', 'Bottom right': 'bottomRight'
} as const;
export type OverlayCorner = typeof OverlayCorner[keyof typeof OverlayCorner];

/** The attributes of `InstancedPhysicsOverlay`, checked. */
export interface OverlayConfig {
    readonly corner: OverlayCorner;
    readonly scale: number;
    readonly showGraph: boolean;
    readonly showBudgets: boolean;
    readonly showPools: boolean;
    readonly colorByState: boolean;
    readonly showStructures: boolean;
}

export const OVERLAY_SCHEMA: Schema = {
    corner: oneOf(Object.values(OverlayCorner)),
    scale: numberIn(0.5, 3),
    showGraph: checkBoolean,
    showBudgets: checkBoolean,
    showPools: checkBoolean,
    colorByState: checkBoolean,
    showStructures: checkBoolean
};
