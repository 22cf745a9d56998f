import type { GeometryPart } from '../../geometry/geometry-part';
import { structureSteps } from './clusters';
import { CutPainter } from './cut-paint';
import { fractureSteps } from './fracture';
import { fractureLevels, isFlat } from './levels';
import type { PackedFracture } from './pack';
import { packSteps } from './pack';
import { prefracturedSteps } from './prefractured';
import { evenSites, placeSites } from './sites';
import type { Steps } from './steps';
import type { FractureOptions } from './types';

/** A fracture to compute, as plain data that can be posted to a worker. */
export interface FractureRequest {
    /** One model to cut up or, with `isPrefractured`, the pieces of a model that is broken already. */
    readonly models: GeometryPart[][];
    readonly isPrefractured: boolean;
    /** Whether the pieces are to be bonded. They then have only one level. */
    readonly isStructure: boolean;
    readonly options: FractureOptions;
}

/** The pieces, or the message of the error that prevented them. */
export type FractureReply = PackedFracture | string;

/**
 * A structure may be holed anywhere, so its cracks have no centre. Only a flat one is cut straight through: in a thick
 * one, such a piece would be all that a post has.
 */
const placeEvenly: typeof placeSites = (solid, interior, axes, options) => {
    const pattern = options.pattern === 'pane' && !isFlat(solid, axes) ? 'uniform' : options.pattern;
    return placeSites(solid, interior, axes, { ...options, pattern }, evenSites);
};

export function* requestSteps(request: FractureRequest): Steps<FractureReply> {
    const { models, isPrefractured, isStructure, options } = request;
    try {
        if (!isPrefractured && !isStructure) return yield* fractureLevels(models[0], options);
        const { fragments, warning } = yield* (isPrefractured
            ? prefracturedSteps(models, options)
            : fractureSteps(models[0], options, CutPainter, placeEvenly));
        const structure = isStructure ? yield* structureSteps(fragments) : undefined;
        return { ...yield* packSteps(fragments), warning, structure };
    } catch (error) {
        return (error as Error).message;
    }
}
