import { Script } from 'playcanvas';
import { colorAlong } from './colors.mjs';
import { randomRotation, randomVector, seededRandom } from './random.mjs';
import { makeBatch, spawnerOf } from './spawning.mjs';

/** Drops instances of this entity's actor from a disc around the entity, until it has dropped them all. */
export class Shower extends Script {
    static scriptName = 'shower';

    /**
     * How many to drop.
     * @attribute
     * @precision 0
     */
    count = 10000;

    /**
     * How many to drop in a second.
     * @attribute
     */
    rate = 1000;

    /**
     * The disc's radius, in metres.
     * @attribute
     */
    radius = 30;

    /**
     * The colours from one side of the disc to the other.
     * @attribute
     * @type {import('playcanvas').Color[]}
     */
    colors = [];

    /**
     * The same seed gives the same shower.
     * @attribute
     * @precision 0
     */
    seed = 1;

    initialize() {
        this.restart();
    }

    restart() {
        this.time = this.dropped = 0;
        this.random = seededRandom(this.seed);
    }

    update(dt) {
        this.time += dt;
        const due = Math.min(Math.floor(this.time * this.rate), this.count) - this.dropped;
        if (due <= 0) return;
        this.dropped += due;
        spawnerOf(this.entity).spawnBatch(makeBatch(due, () => this.describeDrop()));
    }

    describeDrop() {
        const { random, radius } = this, { x, y, z } = this.entity.getPosition();
        const angle = random() * 2 * Math.PI, reach = Math.sqrt(random());
        const across = Math.cos(angle) * reach, along = Math.sin(angle) * reach;
        return {
            positions: [x + across * radius, y + random() * 2, z + along * radius],
            rotations: randomRotation(random),
            linearVelocities: [0, -3, 0],
            angularVelocities: randomVector(random, 2),
            colors: colorAlong(this.colors, 0.5 + across * 0.55 + (random() - 0.5) * 0.2, 0.85 + random() * 0.15)
        };
    }
}
