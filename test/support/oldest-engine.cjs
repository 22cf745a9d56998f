// Mocha's options for the oldest engine, slow tests included.
// The tests left out do not use the engine, or are not about its behaviour.
const usual = require('../../.mocharc.json');

module.exports = {
    ...usual,
    require: './test/support/oldest-engine.mjs',
    ignore: [
        ...usual.ignore,
        'test/{core,destruction/fracture,docs,sample,soak,threads}/**',
        'test/release/api-report.test.mjs',
        'test/scripts/size.test.mjs'
    ]
};
