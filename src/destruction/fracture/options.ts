import { MAX_MAGNITUDE, arrayOf, checkSeed, integerIn, numberIn, oneOf, recordOf, reject } from '../../core/validate';
import type { GeometryPart } from '../../geometry/geometry-part';
import type { Steps } from './steps';
import { shouldYield } from './steps';
import type { FractureOptions } from './types';
import { FracturePattern } from './types';

export const MAX_TRIANGLES = 200000;
export const MAX_PIECES = 1000;

const checkOptions = recordOf<FractureOptions>({
    pieces: integerIn(1, MAX_PIECES),
    seed: checkSeed,
    pattern: oneOf(Object.values(FracturePattern)),
    minFragmentSize: numberIn(0),
    maxHullVertices: integerIn(4, 256),
    thickness: numberIn(0)
});

/** How many numbers a vertex may have in each stream. */
const WIDTHS = { positions: [3], normals: [3], tangents: [4], uvs: [2], uvs1: [2], colors: [4, 3] };
/** The fields of a part that are read. A part may have others too, as the engine's `Geometry` does. */
const STREAMS = ['positions', 'normals', 'tangents', 'uvs', 'uvs1', 'colors', 'indices'] as const;

export function withDefaults(options: FractureOptions): Required<FractureOptions> {
    const { pieces = 30, seed = 1, pattern = 'uniform', minFragmentSize = 0, maxHullVertices = 20 } = options;
    return { pieces, seed, pattern, minFragmentSize, maxHullVertices, thickness: options.thickness ?? 0 };
}

export function totalTriangles(parts: readonly GeometryPart[]): number {
    let count = 0;
    for (const { positions, indices } of parts) count += (indices?.length ?? positions.length / 3) / 3;
    return count;
}

/** Throws for options, lengths and sizes that a fracture would refuse. Reads no vertex, so it is fast. */
export function checkFractureLimits(parts: readonly GeometryPart[], options: FractureOptions = {}): void {
    checkOptions('options', options);
    arrayOf(checkPart)('parts', parts);
    const triangles = totalTriangles(parts);
    if (triangles > MAX_TRIANGLES) reject('The number of triangles', triangles, `at most ${MAX_TRIANGLES}`);
}

/** As `checkFractureLimits`, and then checks every number. */
export function* checkInputSteps(parts: readonly GeometryPart[], options?: FractureOptions): Steps {
    checkFractureLimits(parts, options);
    for (const [i, part] of parts.entries()) {
        for (const key of STREAMS) {
            const list = part[key];
            if (!list) continue;
            const isIndices = key === 'indices';
            const min = isIndices ? 0 : -MAX_MAGNITUDE;
            const max = isIndices ? part.positions.length / 3 - 1 : MAX_MAGNITUDE;
            const check = isIndices ? integerIn(min, max) : numberIn(min, max);
            for (let at = 0; at < list.length; at++) {
                const value = list[at];
                const isInRange = typeof value === 'number' && value >= min && value <= max;
                // `check` would decide the same, but needs a name, which is too slow to build for every number.
                if (!isInRange || (isIndices && value % 1)) check(`parts[${i}].${key}[${at}]`, value);
                if (shouldYield(1)) yield;
            }
        }
    }
}

function checkPart(name: string, value: unknown): void {
    if (typeof value !== 'object' || !value) reject(name, value, 'an object');
    const part = value as GeometryPart;
    const { positions, indices } = part;
    for (const key of STREAMS) {
        const list = part[key];
        const isList = typeof list === 'object' && Number.isInteger(list?.length);
        if (!isList && (list || key === 'positions')) reject(`${name}.${key}`, list, 'an array of numbers');
    }
    const multiple = indices ? 3 : 9;
    if (positions.length % multiple) reject(`${name}.positions.length`, positions.length, `a multiple of ${multiple}`);
    if (indices && indices.length % 3) reject(`${name}.indices.length`, indices.length, 'a multiple of 3');
    for (const [key, widths] of Object.entries(WIDTHS)) {
        const list = part[key as keyof GeometryPart];
        const lengths = widths.map(width => width * positions.length / 3);
        if (list && !lengths.includes(list.length)) reject(`${name}.${key}.length`, list.length, lengths.join(' or '));
    }
}
