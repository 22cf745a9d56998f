// What a flock's looks cost: the sample's deer, of 512 triangles, spread over a square of 200 m.
import * as pc from 'playcanvas';
import { loadGlb, makeDeerFile } from '../../test/support/animals.mjs';
import { addFlock } from '../../test/support/flocks.mjs';
import { addCamera, createHeadlessApp, runFrames } from '../../test/support/headless-app.mjs';
import { timeInTurns } from '../support/timing.mjs';

const HERD = { count: 20000, halfExtents: new pc.Vec3(100, 1, 100), planar: true, size: 1.8, workers: 0 };
const DISTANCES = [30, 80];

/** The camera is at the edge of the herd, and looks across it. */
async function createHerd(choose) {
    const app = createHeadlessApp(), deer = await loadGlb(app, makeDeerFile());
    addCamera(app, [0, 8, 100], [0, 0, 0]);
    addFlock(app, { ...HERD, renderAsset: deer.renders[0], ...choose(deer) });
    runFrames(app);
    return { frame: () => runFrames(app), layer: app.scene.layers.getLayerByName('World') };
}

const stiff = () => ({});
const animated = ({ animations: [animation, frightAnimation] }) => ({ animation, frightAnimation });
const withLevels = deer =>
    ({ ...animated(deer), lods: DISTANCES.map((distance, i) => ({ distance, renderAsset: deer.renders[i + 1] })) });

const trianglesOf = meshInstances =>
    meshInstances.reduce((sum, { mesh, instancingCount }) => sum + mesh.primitive[0].count / 3 * instancingCount, 0);

async function measureAnimals() {
    const herds = await Promise.all([stiff, animated, withLevels].map(createHerd));
    const [stiffMs, animatedMs, levelsMs] = timeInTurns(herds.map(({ frame }) => frame), 3, 40).map(us => us / 1000);
    const [, full, levels] = herds.map(({ layer }) => layer);
    return {
        figures: {
            stiffFrameMs: stiffMs,
            animatedFrameMs: animatedMs,
            levelsFrameMs: levelsMs,
            trianglesInView: trianglesOf(full.meshInstances),
            trianglesWithLevels: trianglesOf(levels.meshInstances),
            shadowTriangles: trianglesOf(full.shadowCasters),
            shadowTrianglesWithLevels: trianglesOf(levels.shadowCasters)
        },
        outcome: { stiffDraws: levels.meshInstances.filter(each => !each.getParameter('flock_poses')).length },
        settings: { ...HERD, distances: DISTANCES }
    };
}

export const ANIMAL_SCENARIOS = { 'flock-animals': { runners: ['plugin'], measure: measureAnimals } };
