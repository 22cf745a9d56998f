import type { GeometryPart } from '../../geometry/geometry-part';
import { fractureLevels } from './levels';
import type { PackedFracture } from './pack';
import { packSteps } from './pack';
import { prefracturedSteps } from './prefractured';
import type { Steps } from './steps';
import type { FractureOptions } from './types';

/** A fracture to compute, as plain data that can be posted to a worker. */
export interface FractureRequest {
    /** One model to cut up or, with `isPrefractured`, the pieces of a model that is broken already. */
    readonly models: GeometryPart[][];
    readonly isPrefractured: boolean;
    readonly options: FractureOptions;
}

/** The pieces, or the message of the error that prevented them. */
export type FractureReply = PackedFracture | string;

export function* requestSteps(request: FractureRequest): Steps<FractureReply> {
    const { models, isPrefractured, options } = request;
    try {
        if (!isPrefractured) return yield* fractureLevels(models[0], options);
        const { fragments } = yield* prefracturedSteps(models, { maxHullVertices: options.maxHullVertices });
        return yield* packSteps(fragments);
    } catch (error) {
        return (error as Error).message;
    }
}
