// Mocha's options for the oldest engine. What is left out is slow, or meets the engine in no way of its own.
const usual = require('../../.mocharc.json');

module.exports = {
    ...usual,
    require: './test/support/oldest-engine.mjs',
    // A worker has no engine, and learns of the game through the same code as the main thread's solver.
    grep: '@slow|, in a worker',
    invert: true,
    ignore: [
        ...usual.ignore,
        'test/{core,destruction/fracture,docs,sample,soak,threads}/**',
        'test/release/api-report.test.mjs',
        'test/scripts/{size,sliders}.test.mjs',
        // These are about our own arithmetic. The solver's suites that stay are those that read the game's bodies.
        'test/backends/solver/!(colliders|mirror|native-bodies|pushers|resting|stepping|worker).test.mjs',
        'test/backends/ammo/{heap,heap-account}.test.mjs',
        'test/flock/{agents,behaviour,kernels}.test.mjs',
        'test/destruction/structures/{properties,support}.test.mjs',
        'test/save/reader.test.mjs',
        'test/instances/{model,pose-kernel}.test.mjs'
    ]
};
