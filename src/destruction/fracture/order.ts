import type { GeometryPart } from '../../geometry/geometry-part';
import { fractureSteps } from './fracture';
import type { Packed } from './pack';
import { packSteps } from './pack';
import { adoptSteps } from './prefractured';
import type { FractureOptions } from './types';

/** A fracture to compute, as plain data that can be posted to a worker. */
export interface Order {
    /** One model to cut up, or with `isCut`, the pieces of one that has been cut already. */
    readonly models: GeometryPart[][];
    readonly isCut: boolean;
    /** The material of each part, model after model. */
    readonly materialOf: readonly number[];
    readonly options: FractureOptions;
}

/** The pieces, or the message of the error that prevented them. */
export type Outcome = Packed | string;

export function* orderSteps({ models, isCut, materialOf, options }: Order): Generator<void, Outcome> {
    try {
        const { maxHullVertices } = options;
        const steps = isCut ? adoptSteps(models, { maxHullVertices }) : fractureSteps(models[0], options);
        const { fragments } = yield* steps;
        return yield* packSteps(fragments, materialOf);
    } catch (error) {
        return (error as Error).message;
    }
}
