import { makeGable, makeHouse, makeRampart, makeTower } from './buildings.mjs';
import { DEER_BONES, makeDeer, makeGait } from './deer.mjs';
import { encodeGlb } from './glb.mjs';
import {
    makeArch, makeBarricade, makeBird, makeBottle, makeColumn, makeCrate, makeKeg, makePane, makePot, makeRoof,
    makeTable
} from './props.mjs';
import { makeRock } from './rock.mjs';

/** The bytes of each of the sample's models, by file name. */
export function makeModels() {
    const models = {
        Rock: makeRock(7),
        Crate: makeCrate(),
        Pot: makePot(),
        Bottle: makeBottle(),
        Table: makeTable(),
        Roof: makeRoof(),
        Pane: makePane(),
        Barricade: makeBarricade(),
        Arch: makeArch(),
        Column: makeColumn(),
        Keg: makeKeg(),
        Bird: makeBird(),
        Rampart: makeRampart(),
        Tower: makeTower(),
        House: makeHouse(),
        Gable: makeGable()
    };
    const stiff = Object.entries(models).map(([name, parts]) => [`${name.toLowerCase()}.glb`, encodeGlb(name, parts)]);
    // The Editor imports each clip of a model as a file of its own.
    const clipFile = name => encodeGlb(name, [], { bones: DEER_BONES, clips: [makeGait(name)] });
    return {
        ...Object.fromEntries(stiff),
        'deer.glb': encodeGlb('Deer', makeDeer(0), { levels: [1, 2].map(makeDeer), bones: DEER_BONES }),
        'trot.glb': clipFile('Trot'),
        'gallop.glb': clipFile('Gallop')
    };
}
