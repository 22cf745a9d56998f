import type { GeometryPart } from '../../geometry/geometry-part';
import { CutPainter } from './cut-paint';
import { fractureSteps } from './fracture';
import type { PackedFracture } from './pack';
import { packSteps } from './pack';
import { prefracturedSteps } from './prefractured';
import type { Steps } from './steps';
import type { FractureOptions, FractureResult } from './types';

/** A fracture to compute, as plain data that can be posted to a worker. */
export interface FractureRequest {
    /** One model to cut up or, with `isPrefractured`, the pieces of a model that is broken already. */
    readonly models: GeometryPart[][];
    readonly isPrefractured: boolean;
    readonly options: FractureOptions;
}

/** The pieces, or the message of the error that prevented them. */
export type FractureReply = (PackedFracture & Pick<FractureResult, 'warning'>) | string;

export function* requestSteps(request: FractureRequest): Steps<FractureReply> {
    const { models, isPrefractured, options } = request;
    try {
        const { maxHullVertices } = options;
        const steps = isPrefractured
            ? prefracturedSteps(models, { maxHullVertices })
            : fractureSteps(models[0], options, CutPainter);
        const { fragments, warning } = yield* steps;
        return { ...yield* packSteps(fragments), warning };
    } catch (error) {
        return (error as Error).message;
    }
}
