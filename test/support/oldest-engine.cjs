// Mocha's options for the oldest engine. What they leave out does not use the engine, or is not about its behaviour.
const usual = require('../../.mocharc.json');

module.exports = {
    ...usual,
    require: './test/support/oldest-engine.mjs',
    ignore: [...usual.ignore, 'test/{core,docs,fracture,sample,soak,threads}/**', 'test/scripts/size.test.mjs']
};
