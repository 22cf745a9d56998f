import { MeshInstance, Script, Vec3 } from 'playcanvas';
import { colorAlong } from '../colors.mjs';
import { seededRandom } from '../random.mjs';
import { Facets } from './facets.mjs';

/** Metres between blocks. */
const JOINT = 0.025;

/** Cuts `-half` to `half` into spans of about `size`. A shifted row starts and ends with half of one. */
function spans(half, size, isShifted) {
    const count = Math.max(Math.round(half * 2 / size), 1), shift = isShifted && count > 1 ? 0.5 : 0;
    const at = i => Math.min(Math.max(i - shift, 0), count) / count * half * 2 - half;
    return Array.from({ length: count + shift * 2 }, (_, i) => [at(i), at(i + 1)]);
}

/** Draws this entity's box collider as a wall or a floor of stone blocks. */
export class Masonry extends Script {
    static scriptName = 'masonry';

    /**
     * The size of a block, in metres.
     * @attribute
     */
    block = new Vec3(0.8, 0.4, 0.8);

    /**
     * The colours that the blocks range over.
     * @attribute
     * @type {import('playcanvas').Color[]}
     */
    colors = [];

    /**
     * One that shows vertex colours.
     * @attribute
     * @type {import('playcanvas').Asset}
     * @resource material
     */
    material = null;

    initialize() {
        const { block } = this, { halfExtents: half } = this.entity.collision;
        const facets = new Facets(), random = seededRandom(this.entity.getPosition().length() * 1000);
        spans(half.y, block.y, false).forEach(([bottom, top], course) => {
            spans(half.z, block.z, course % 2).forEach(([back, front], row) => {
                for (const [left, right] of spans(half.x, block.x, (course + row) % 2)) {
                    const inset = JOINT * (0.3 + random() * 0.5), color = colorAlong(this.colors, random());
                    const min = new Vec3(left, bottom, back), max = new Vec3(right, top, front);
                    facets.box(min.addScalar(inset), max.subScalar(inset), color);
                }
            });
        });
        const meshInstances = [new MeshInstance(facets.toMesh(this.app.graphicsDevice), this.material.resource)];
        this.entity.addComponent('render', { meshInstances });
    }
}
