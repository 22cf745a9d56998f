import type { GraphicsDevice } from 'playcanvas';
import { CULLFACE_NONE, Mesh, StandardMaterial, calculateNormals } from 'playcanvas';
import { afterCall } from '../../core/method-hooks';

/** @enum {string} */
export const Creature = { Bird: 'bird', Fish: 'fish' } as const;
export type Creature = typeof Creature[keyof typeof Creature];

/** The right half of a creature that faces -Z, in hundredths of its size. Its fins and feathers have no thickness. */
interface CreatureHalf {
    readonly points: readonly number[];
    readonly triangles: readonly number[];
    /** Triangles in the plane of symmetry, which have no mirror image. */
    readonly middle: readonly number[];
    readonly color: readonly [number, number, number];
    readonly gloss: number;
}

const HALVES: Record<Creature, CreatureHalf> = {
    bird: {
        points: [
            0, 0, -30, 0, 6, -10, 7, 0, -10, 0, -7, -8, 0, 0, 20, // beak, back, flank, breast, rump
            3, 1, -16, 3, 1, 7, 24, 1, -18, 25, 1, 4, 50, 1, 4, // wing
            0, 0, 8, 0, 0, 28, 8, 0, 30 // tail
        ],
        triangles: [0, 1, 2, 0, 2, 3, 4, 2, 1, 4, 3, 2, 5, 6, 7, 6, 8, 7, 7, 8, 9, 10, 11, 12],
        middle: [],
        color: [0.24, 0.23, 0.27],
        gloss: 0.3
    },
    fish: {
        points: [
            0, 0, -50, 0, 12, -24, 6, 0, -26, 0, -11, -24, // nose and shoulders
            0, 9, 6, 4, 0, 6, 0, -8, 6, 0, 0, 34, // waist, and the root of the tail
            0, 0, 28, 0, 14, 50, 0, 0, 41, 0, -14, 50, 0, 10, -18, 0, 19, 0, 0, 8, 4 // fins
        ],
        triangles: [0, 1, 2, 0, 2, 3, 1, 4, 2, 2, 4, 5, 2, 5, 6, 2, 6, 3, 4, 7, 5, 5, 7, 6],
        middle: [8, 9, 10, 8, 10, 11, 12, 13, 14],
        color: [0.72, 0.8, 0.86],
        gloss: 0.6
    }
};

export function makeCreature(device: GraphicsDevice, creature: Creature): { mesh: Mesh; material: StandardMaterial } {
    const { points, triangles, middle, color, gloss } = HALVES[creature];
    const mirrored = points.length / 3;
    const right = points.map(value => value / 100);
    const positions = [...right, ...right.map((value, i) => (i % 3 === 0 ? -value : value))];
    const indices = [...triangles, ...middle, ...triangles.map(index => index + mirrored).reverse()];
    const mesh = new Mesh(device);
    mesh.setPositions(positions);
    // The mirror images of the `middle` triangles' corners are in no triangle, so their normals are NaN.
    mesh.setNormals(calculateNormals(positions, indices).map(value => value || 0));
    mesh.setIndices(indices);
    mesh.update();

    const material = new StandardMaterial();
    material.diffuse.set(...color);
    material.specular.set(gloss / 2, gloss / 2, gloss / 2);
    Object.assign(material, { name: creature, gloss, cull: CULLFACE_NONE, twoSidedLighting: true });
    material.update();
    // Fallen agents use both after their flock has gone.
    afterCall(mesh, 'destroy', () => material.destroy());
    return { mesh, material };
}
