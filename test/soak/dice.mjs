import { Vec3 } from 'playcanvas';
import { seededRandom } from '../support/scenes.mjs';

/** Metres from the middle of the level to the edge of where things happen. */
const REACH = 9;

/** The seeded source of every choice that a soak makes. */
export class Dice {
    /** While it is a number, `pick` takes that entry of each list, so that a few turns try them all. */
    turn = null;

    constructor(seed) {
        this.unit = seededRandom(seed);
    }

    between(low, high) {
        return low + (high - low) * this.unit();
    }

    integer(low, high) {
        return Math.floor(this.between(low, high + 1));
    }

    chance(probability) {
        return this.unit() < probability;
    }

    /** A random entry, or undefined if the list is empty. */
    pick(list) {
        return list[(this.turn ?? this.integer(0, list.length - 1)) % list.length];
    }

    vector(size) {
        return new Vec3(this.between(-size, size), this.between(-size, size), this.between(-size, size));
    }

    place(height = this.between(0.5, 5)) {
        return new Vec3(this.between(-REACH, REACH), height, this.between(-REACH, REACH));
    }
}
