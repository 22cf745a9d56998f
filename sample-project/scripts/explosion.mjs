import { Script } from 'playcanvas';
import { colorAlong } from './colors.mjs';
import { addButton, wasSpacePressed } from './page.mjs';
import { randomRotation, randomVector, seededRandom } from './random.mjs';
import { makeBatch } from './spawning.mjs';

/** Only a few, because instances of one size share a collision shape. */
const SIZES = [[1, 1, 1], [1.6, 0.5, 1], [0.7, 0.7, 0.7], [2, 0.6, 0.6]];

/** Throws instances of this entity's actor out of one point, at the start and whenever the player asks. */
export class Explosion extends Script {
    static scriptName = 'explosion';

    /**
     * How many pieces fly.
     * @attribute
     * @precision 0
     */
    count = 20000;

    /**
     * The speed of the fastest piece, in metres a second.
     * @attribute
     */
    speed = 22;

    /**
     * The colours from the slowest piece to the fastest.
     * @attribute
     * @type {import('playcanvas').Color[]}
     */
    colors = [];

    random = seededRandom(1);

    initialize() {
        addButton(this, 'actions', 'Explode', () => this.explode());
        this.explode();
    }

    update() {
        if (wasSpacePressed(this.app)) this.explode();
    }

    explode() {
        const actor = this.entity.script.instancedPhysicsActor;
        actor.clear();
        actor.spawnBatch(makeBatch(this.count, i => this.describePiece(i)));
    }

    describePiece(index) {
        const { random } = this;
        const pace = Math.cbrt(random()), heading = random() * 2 * Math.PI, rise = 0.3 + random() * 0.7;
        const speed = pace * this.speed, outward = Math.sqrt(1 - rise * rise) * speed;
        return {
            positions: this.entity.getPosition().toArray(),
            rotations: randomRotation(random),
            scales: SIZES[index % SIZES.length],
            linearVelocities: [Math.cos(heading) * outward, rise * speed, Math.sin(heading) * outward],
            angularVelocities: randomVector(random, 6),
            colors: colorAlong(this.colors, pace ** 3)
        };
    }
}
