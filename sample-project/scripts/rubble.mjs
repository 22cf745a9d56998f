import { Quat, Script } from 'playcanvas';
import { colorAlong } from './colors.mjs';
import { seededRandom } from './random.mjs';
import { makeBatch, spawnerOf } from './spawning.mjs';

/** In sizes of the model: between stones, between layers, and from the ground to the first. */
const SPACING = 1.05;
const RISE = 0.52;
const REST = 0.28;
const SIZES = [0.6, 0.8, 1];

/** Lays heaps of this entity's instances on the ground. They start stored, and cost nothing until a blast. */
export class Rubble extends Script {
    static scriptName = 'rubble';

    /**
     * For each heap: X and Z, the radius and the height, in metres.
     * @attribute
     * @type {import('playcanvas').Vec4[]}
     */
    heaps = [];

    /**
     * The colours that the stones range over.
     * @attribute
     * @type {import('playcanvas').Color[]}
     */
    colors = [];

    random = seededRandom(1);

    update() {
        const places = this.findPlaces(this.entity.getLocalScale().x), { random } = this;
        const batch = makeBatch(places.length, i => ({
            positions: places[i],
            rotations: new Quat().setFromEulerAngles(random() * 20, random() * 360, random() * 20).toArray(),
            scales: Array(3).fill(SIZES[i % SIZES.length]),
            colors: colorAlong(this.colors, random())
        }));
        spawnerOf(this.entity).spawnBatch({ ...batch, stored: true });
        this.enabled = false;
    }

    /** Columns of stones on one grid, so that heaps which overlap share theirs. */
    findPlaces(size) {
        const { random } = this, step = size * SPACING, floor = this.entity.getPosition().y, places = [];
        const reach = Math.max(...this.heaps.map(({ x, y, z }) => Math.hypot(x, y) + z));
        const jitter = () => (random() - 0.5) * step * 0.5;
        for (let x = -reach; x < reach; x += step) {
            for (let z = -reach; z < reach; z += step) {
                const layers = Math.floor(this.heightAt(x, z) / (size * RISE) + random());
                for (let layer = 0; layer < layers; layer++) {
                    places.push([x + jitter(), floor + size * (REST + layer * RISE), z + jitter()]);
                }
            }
        }
        return places;
    }

    heightAt(x, z) {
        return Math.max(...this.heaps.map(heap =>
            heap.w * Math.max(1 - Math.hypot(x - heap.x, z - heap.y) / heap.z, 0) ** 1.6));
    }
}
