import { Color, Entity, Mesh, MeshInstance, Vec3 } from 'playcanvas';

const normal = new Vec3(), edge = new Vec3(), linear = new Color();

/** The corners of each face of a box, as bits for X, Y and Z. */
const FACES = [[1, 3, 7, 5], [0, 4, 6, 2], [2, 6, 7, 3], [0, 1, 5, 4], [4, 5, 7, 6], [0, 2, 3, 1]];
/** The outline of a ball of radius 1, for `lathe`. */
const BALL = [[0, -1], [0.75, -0.62], [1, 0], [0.72, 0.65], [0, 1]];

/** Gathers flat triangles, each of one colour, into a mesh. Colours are [r, g, b] as on the screen. */
export class Facets {
    positions = [];
    normals = [];
    colors = [];

    triangle(a, b, c, color) {
        normal.cross(normal.sub2(b, a), edge.sub2(c, a)).normalize();
        linear.set(...color).linear();
        for (const { x, y, z } of [a, b, c]) {
            this.positions.push(x, y, z);
            this.normals.push(normal.x, normal.y, normal.z);
            this.colors.push(linear.r, linear.g, linear.b, 1);
        }
    }

    box(min, max, color) {
        const corner = bits => new Vec3((bits & 1 ? max : min).x, (bits & 2 ? max : min).y, (bits & 4 ? max : min).z);
        for (const [a, b, c, d] of FACES.map(face => face.map(corner))) {
            this.triangle(a, b, c, color);
            this.triangle(a, c, d, color);
        }
    }

    /** Turns an outline of [radius, height] about Y. Each ring is half a side on from the last, as in a cut gem. */
    lathe(center, outline, { width, height, sides, turn }, color) {
        const corner = (ring, side) => {
            const angle = turn + (side + ring / 2) / sides * 2 * Math.PI, [radius, y] = outline[ring];
            return new Vec3(Math.sin(angle) * radius * width, y * height, Math.cos(angle) * radius * width).add(center);
        };
        for (let ring = 0; ring < outline.length - 1; ring++) {
            for (let side = 0; side < sides; side++) {
                const next = corner(ring, side + 1), above = corner(ring + 1, side);
                if (outline[ring][0] > 0) this.triangle(corner(ring, side), next, above, color);
                if (outline[ring + 1][0] > 0) this.triangle(next, corner(ring + 1, side + 1), above, color);
            }
        }
    }

    ball(center, width, height, turn, color) {
        this.lathe(center, BALL, { width, height, sides: 6, turn }, color);
    }

    toMesh(device) {
        const mesh = new Mesh(device);
        mesh.setPositions(this.positions);
        mesh.setNormals(this.normals);
        mesh.setColors(this.colors);
        mesh.update();
        return mesh;
    }
}

/** Adds a child that draws a mesh. `options` are for its render component. */
export function addDrawn(parent, name, mesh, material, options) {
    const entity = new Entity(name);
    entity.addComponent('render', { meshInstances: [new MeshInstance(mesh, material)], ...options });
    parent.addChild(entity);
    return entity;
}
