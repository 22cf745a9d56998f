import { isClosed, sum, trianglesOf } from '../../test/support/fragments.mjs';
import { loadProps, PROPS_DIR } from '../../test/support/props.mjs';
import { SOLIDS } from '../../test/support/solids.mjs';
import { median } from '../support/timing.mjs';
import { attempt, loadFractureRunner } from './fracture-runners.mjs';

const SEEDS = [1, 2, 3, 4, 5];

export const FRACTURE_SCENARIOS = {
    fracture: {
        runners: ['plugin', 'pinata'], loadRunner: loadFractureRunner, measure: measureFracture, options: { pieces: 30 }
    }
};

/** Goes through the props once for each seed. The first pass is cold, as a game meets it, and is printed apart. */
function measureFracture(prepare, { pieces }) {
    const props = PROPS_DIR ? Object.values(loadProps()) : Object.values(SOLIDS).map(([part]) => [part]);
    const jobs = props.map(parts => prepare(parts, pieces));
    const passes = SEEDS.map(seed => jobs.map(job => fractureOnce(job, seed)));
    const byProp = jobs.map((_, i) => passes.map(pass => pass[i]));
    const medianOf = (name, from = 0) => median(byProp.map(runs => median(runs.slice(from).map(run => run[name]))));
    return {
        figures: {
            medianMs: medianOf('ms', 1),
            firstPassMedianMs: median(passes[0].map(run => run.ms)),
            medianTriangles: medianOf('triangles')
        },
        outcome: {
            props: props.length,
            closedProps: byProp.filter(runs => runs.every(run => run.closed)).length,
            failedRuns: passes.flat().filter(run => run.fragments === 0).length,
            medianFragments: medianOf('fragments')
        },
        settings: { pieces, props: PROPS_DIR ? 'PROPS_DIR' : 'generated' }
    };
}

function fractureOnce({ run, read }, seed) {
    const { result = [], ms } = attempt(() => run(seed));
    const fragments = read(result), triangles = sum(fragments, parts => trianglesOf(parts).length);
    const closed = fragments.length > 0 && fragments.every(isClosedWithinRounding);
    return { ms, fragments: fragments.length, triangles, closed };
}

/** Pinata works out a cut vertex once for each face, so its seams may differ in their last digits. */
function isClosedWithinRounding(parts) {
    const reach = parts.reduce((most, { positions }) => positions.reduce((a, b) => Math.max(a, Math.abs(b)), most), 0);
    return isClosed(parts) || [1e4, 1.37e4, 0.71e4].some(steps => (
        isClosed(parts, point => point.map(value => Math.round(value / reach * steps)).join())
    ));
}
