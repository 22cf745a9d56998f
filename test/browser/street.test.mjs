// With SHOTS_DIR set, each test also keeps a strip of its break: a row of frames for each model.
import { existsSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { PNG } from 'pngjs';
import { describeOnEachDevice } from './support/suite.mjs';

const { PROPS_DIR, SHOTS_DIR } = process.env;
/** The frames that pass between the pictures of a break. The last picture is of its pieces at rest. */
const INTERVALS = [1, 5, 9, 25];
/** Metres. The car goes over what is lower. */
const BUMPER_HEIGHT = 0.1;
/** A designer would choose a model's preset by its name. The rest are of stone. */
const PRESETS = {
    glass: /glass|bottle|plane|pane/, ceramic: /bowl|cup|pot|sushi/, wood: /crate|barrel|table|pallet|fence|torch|box/
};

const filesIn = folder => readdirSync(join(PROPS_DIR, folder)).filter(name => name.endsWith('.glb'));

function planStreet() {
    const level = filesIn('level').map(name => `level/${name}`), floor = level.find(name => name.includes('floor'));
    const presetOf = file => Object.keys(PRESETS).find(name => PRESETS[name].test(file)) ?? 'stone';
    const models = filesIn('.').map(file => ({ file, profile: presetOf(file) }));
    return { models, floor, scenery: level.filter(name => name !== floor) };
}

async function openStreet(tab, plan) {
    await tab.openStage();
    const props = await tab.run(async (stage, data) => (await import('/street.mjs')).buildStreet(stage, data), plan);
    return props.map((prop, i) => ({ ...prop, ...plan.models[i] }));
}

/** Breaks one prop, follows its pieces until they rest, and mends the street. */
async function follow(tab, lot, weapon) {
    const frames = [], draw = async () => SHOTS_DIR && frames.push((await tab.run(stage => stage.draw())).png);
    await tab.run(({ kept, step }, [i, name]) => {
        kept.lot = kept.street[i];
        kept.lot.watch();
        step();
        kept.lot[name]();
        kept.lot.notePieces();
    }, [lot, weapon]);
    for (const interval of INTERVALS) {
        await tab.run(({ step }, count) => step(count), interval);
        await draw();
    }
    const outcome = await tab.run(({ kept }) => kept.lot.settle());
    await draw();
    await tab.run(({ kept }) => kept.street.forEach(({ prop }) => prop.state !== 'intact' && prop.reset()));
    return { outcome, frames };
}

function keepStrip(name, frames) {
    const pictures = frames.map(frame => PNG.sync.read(Buffer.from(frame, 'base64'))), [{ width, height }] = pictures;
    const strip = new PNG({ width: width * pictures.length, height });
    pictures.forEach((picture, i) => PNG.bitblt(picture, strip, 0, 0, width, height, i * width, 0));
    mkdirSync(SHOTS_DIR, { recursive: true });
    writeFileSync(join(SHOTS_DIR, `street-${name}.png`), PNG.sync.write(strip));
}

/** What is wrong with a break, as a list. */
function faultsOf({ state, pieces, lost, underFloor, standingShare, isAtRest }) {
    return [
        state !== 'destroyed' && `is ${state}`,
        pieces < 15 && `has ${pieces} pieces`,
        lost > 0 && `has lost ${lost} pieces`,
        underFloor > 0 && `has ${underFloor} pieces under the floor`,
        standingShare > 0.2 && `has ${standingShare} of its upper half in place`,
        !isAtRest && 'never comes to rest'
    ].filter(Boolean);
}

describeOnEachDevice('a street of real props', (test) => {
    if (!PROPS_DIR || !existsSync(join(PROPS_DIR, 'level'))) {
        it.skip('skipped: set PROPS_DIR to a folder of GLB files, with a floor tile in its level folder');
        return;
    }
    let props;
    const weapons = { shoot: 'is shot', drive: 'is driven through', blast: 'is blown up' };
    for (const [weapon, title] of Object.entries(weapons)) {
        test(`${title}, and each prop comes down and lies still`, async (tab) => {
            props ??= await openStreet(tab, planStreet());
            const faults = [];
            for (const [lot, { file, isReady, height }] of props.entries()) {
                expect(isReady, file).to.equal(true);
                if (weapon === 'drive' && height < BUMPER_HEIGHT) continue;
                const { outcome, frames } = await follow(tab, lot, weapon);
                if (SHOTS_DIR) keepStrip(`${weapon}-${file.replace('.glb', '')}`, frames);
                faults.push(...faultsOf(outcome).map(fault => `${file} ${fault}`));
            }
            expect(faults).to.deep.equal([]);
        });
    }
}, { shareApp: true, devices: ['webgl2'] });
