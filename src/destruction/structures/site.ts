import type { Vector } from '../../core/vector';
import type { Obstacle } from './contacts';
import type { Structure } from './structure';

/** What is fixed around a structure. */
export interface Anchors {
    readonly obstacles: readonly Obstacle[];
    /** Whether they hold it as firmly as its own bonds do. */
    readonly holdFast: boolean;
}

/** What structures stand among. */
export interface Site {
    readonly gravity: Vector;
    /** The structures whose boxes touch this one's. */
    neighboursOf(structure: Structure): readonly Structure[];
    /** @param isAsBuilt - Whether to count the supports that have only just gone. */
    anchorsOf(structure: Structure, isAsBuilt: boolean): Anchors;
    /** What may have anchored it until just now. */
    goneAnchorsOf(structure: Structure): readonly Obstacle[];
}
