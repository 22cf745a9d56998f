// V8 counts only in code that it compiles after being asked, so a program imports this first, and the bundle later.
import { Session } from 'node:inspector/promises';

const session = new Session();
session.connect();
await session.post('Profiler.enable');
await session.post('Profiler.startPreciseCoverage', { callCount: true, detailed: true });

/** How many functions and blocks of the bundle's JavaScript run in `work`. */
export async function countBlocks(work) {
    await session.post('Profiler.takePreciseCoverage');
    work();
    const { result } = await session.post('Profiler.takePreciseCoverage');
    const bundle = result.find(({ url }) => url.endsWith('instanced-physics.mjs'));
    return bundle.functions.flatMap(({ ranges }) => ranges).reduce((sum, { count }) => sum + count, 0);
}
