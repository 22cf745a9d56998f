import { encodeGlb } from './glb.mjs';
import { makeRock } from './rock.mjs';

/** The bytes of each of the sample's models, by file name. */
export function makeModels() {
    return { 'rock.glb': encodeGlb('Rock', makeRock(7)) };
}
