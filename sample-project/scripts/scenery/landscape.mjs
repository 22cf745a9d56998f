import { Script, Vec3, math } from 'playcanvas';
import { colorAlong } from '../colors.mjs';
import { seededRandom } from '../random.mjs';
import { Facets, addDrawn } from './facets.mjs';

/** The ground is rings of triangles that grow with their distance, out to this many clearings. */
const REACH = 11;
const SECTORS = 72;
const TREES = 420;
const CLOUDS = 26;
const PINE = [[0.1, 0], [0.1, 0.16], [1, 0.14], [0.42, 0.48], [0.74, 0.46], [0, 1]];
const TRUNK = [[1, 0], [0.6, 1]];
const BARK = [0.4, 0.29, 0.23];

/** Smooth, from 0 to 1, with features about a unit wide. */
function swell(x, z) {
    const broad = Math.sin(x * 1.7 + Math.sin(z * 1.3) * 1.5) * Math.sin(z * 1.9 + 1 + Math.sin(x * 1.1));
    return 0.5 + broad * 0.36 + Math.sin(x * 4.3 + z * 2.1) * Math.sin(z * 4.7 - x * 1.3) * 0.14;
}

function makeSolid(entity) {
    const [{ mesh }] = entity.render.meshInstances;
    // The engine makes a collider only of a mesh that has indices.
    mesh.setIndices(Array.from({ length: mesh.vertexBuffer.numVertices }, (_, i) => i));
    mesh.update();
    entity.addComponent('collision', { type: 'mesh', render: { meshes: [mesh] } });
    entity.addComponent('rigidbody', { type: 'static', friction: 0.9 });
}

/** A clearing among woods and hills, under clouds. A flat one is only a backdrop, and has no collider. */
export class Landscape extends Script {
    static scriptName = 'landscape';

    /**
     * The radius of the clearing, in metres.
     * @attribute
     */
    clearing = 60;

    /**
     * How high the clearing's own slopes rise, in metres. If they do, the land is a static mesh collider.
     * @attribute
     */
    roll = 0;

    /**
     * In metres.
     * @attribute
     */
    treeHeight = 9;

    /**
     * The colours of the clearing.
     * @attribute
     * @type {import('playcanvas').Color[]}
     */
    floorColors = [];

    /**
     * The colours of the land around it, from the valleys to the peaks.
     * @attribute
     * @type {import('playcanvas').Color[]}
     */
    hillColors = [];

    /**
     * The colours of the trees.
     * @attribute
     * @type {import('playcanvas').Color[]}
     */
    leafColors = [];

    /**
     * One that shows vertex colours.
     * @attribute
     * @type {import('playcanvas').Asset}
     * @resource material
     */
    material = null;

    /**
     * For the clouds.
     * @attribute
     * @type {import('playcanvas').Asset}
     * @resource material
     */
    cloudMaterial = null;

    random = seededRandom(5);

    initialize() {
        const add = (name, facets, { resource }, castShadows) =>
            addDrawn(this.entity, name, facets.toMesh(this.app.graphicsDevice), resource, { castShadows });
        const land = add('Land', this.makeLand(), this.material, false);
        if (this.roll > 0) makeSolid(land);
        add('Trees', this.makeTrees(), this.material, true);
        add('Clouds', this.makeClouds(), this.cloudMaterial, false);
    }

    /** The point of the ground at an angle, and at a distance in clearings. */
    groundAt(angle, distance) {
        const x = Math.sin(angle) * distance, z = Math.cos(angle) * distance;
        const hills = math.smoothstep(1.3, 3.5, distance) * swell(x * 0.7, z * 0.7) * 0.3;
        const mountains = math.smoothstep(4.5, 9, distance) * swell(x * 0.45 + 3, z * 0.45) ** 2 * 1.35;
        const slopes = swell(x * 1.6, z * 1.6) * this.roll / this.clearing;
        return new Vec3(x, slopes + hills + mountains, z).mulScalar(this.clearing);
    }

    makeLand() {
        const facets = new Facets(), { random } = this, step = 2 * Math.PI / SECTORS;
        const makeRing = (distance, index) => Array.from({ length: SECTORS }, (_, i) =>
            this.groundAt((i + index / 2 + random() * 0.4) * step, distance * (1 + random() * 0.04)));
        let inner = makeRing(0, 0);
        for (let index = 1, distance = 0.1; distance < REACH; index++, distance *= 1 + step * 1.1) {
            const outer = makeRing(distance, index);
            for (let i = 0; i < SECTORS; i++) {
                const next = (i + 1) % SECTORS;
                if (index > 1) facets.triangle(inner[i], outer[i], inner[next], this.colorAt(inner[i]));
                facets.triangle(inner[next], outer[i], outer[next], this.colorAt(outer[i]));
            }
            inner = outer;
        }
        return facets;
    }

    colorAt(point) {
        const { x, y, z } = point.clone().divScalar(this.clearing), patch = swell(x * 3, z * 3);
        const brightness = 0.985 + this.random() * 0.03;
        const floor = colorAlong(this.floorColors, patch), hill = colorAlong(this.hillColors, y * 1.3 + patch * 0.2);
        const wildness = math.smoothstep(0.8, 1.25, Math.hypot(x, z) + patch * 0.2);
        return floor.slice(0, 3).map((value, i) => math.lerp(value, hill[i], wildness) * brightness);
    }

    makeTrees() {
        const facets = new Facets(), { random } = this;
        for (let planted = 0; planted < TREES;) {
            const foot = this.groundAt(random() * 2 * Math.PI, 1.15 + random() ** 1.4 * 3);
            const wood = swell(foot.x / this.clearing * 1.6 + 7, foot.z / this.clearing * 1.6);
            if (wood < 0.45 + random() * 0.25) continue;
            this.addTree(facets, foot, this.treeHeight * (0.6 + random() * 0.7));
            planted++;
        }
        return facets;
    }

    /** Pines take the first of the leaf colours, and broad trees the rest. */
    addTree(facets, foot, height) {
        const kind = this.random(), turn = this.random() * 6, color = colorAlong(this.leafColors, kind ** 1.5);
        foot.y -= height * 0.04;
        if (kind < 0.6) {
            facets.lathe(foot, PINE, { width: height * 0.3, height: height * 1.2, sides: 5, turn }, color);
        } else {
            facets.lathe(foot, TRUNK, { width: height * 0.05, height: height * 0.4, sides: 4, turn }, BARK);
            facets.ball(new Vec3(0, height * 0.58, 0).add(foot), height * 0.34, height * 0.36, turn, color);
        }
    }

    makeClouds() {
        const facets = new Facets(), { random, clearing } = this;
        for (let cloud = 0; cloud < CLOUDS; cloud++) {
            const angle = (cloud + random()) / CLOUDS * 2 * Math.PI, distance = 6 + random() * 3;
            const level = clearing * (1.1 + random() * 1.6), size = clearing * (0.16 + random() * 0.16);
            for (let puff = -2; puff <= 2; puff++) {
                const width = size * (1.3 - Math.abs(puff) * 0.3 + random() * 0.3);
                const center = this.groundAt(angle + puff * size / clearing / distance, distance);
                center.y = level + width * 0.3;
                facets.ball(center, width, width * 0.45, random() * 6, [1, 1, 1]);
            }
        }
        return facets;
    }
}
