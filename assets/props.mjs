// The props of the sample's room. Each stands on its pivot, and is built as game art often is: of parts that overlap.
import { BoxGeometry, Quat, Vec3 } from 'playcanvas';

const part = (name, color, triangles) => ({
    name, color, positions: triangles.flatMap(each => each.positions), normals: triangles.flatMap(each => each.normals)
});

/** Rounded, so that every platform's sines give the same file. */
const rounded = vector => vector.toArray().map(value => Math.round(value * 1e5) / 1e5 + 0);

function box(center, size, angles = [0, 0, 0]) {
    const { positions, normals, indices } = new BoxGeometry({ halfExtents: new Vec3(size).mulScalar(0.5) });
    const turn = new Quat().setFromEulerAngles(...angles);
    const read = (stream, index) => turn.transformVector(new Vec3().fromArray(stream, index * 3));
    return {
        positions: indices.map(index => rounded(read(positions, index).add(new Vec3(center)))),
        normals: indices.map(index => rounded(read(normals, index)))
    };
}

/** Turns an outline of [radius, height] about Y. */
function lathe(outline, sides) {
    const corners = outline.slice(1).flatMap((to, i) => Array.from({ length: sides }, (_, side) => {
        const from = outline[i], corner = ([radius, height], step) => {
            const angle = (side + step) % sides / sides * 2 * Math.PI, [x, z] = [Math.sin(angle), Math.cos(angle)];
            const normal = new Vec3(x * (to[1] - from[1]), from[0] - to[0], z * (to[1] - from[1])).normalize();
            return { position: rounded(new Vec3(x * radius, height, z * radius)), normal: rounded(normal) };
        };
        return [
            from[0] > 0 ? [corner(from, 0), corner(from, 1), corner(to, 1)] : [],
            to[0] > 0 ? [corner(from, 0), corner(to, 1), corner(to, 0)] : []
        ];
    })).flat(2);
    return { positions: corners.map(({ position }) => position), normals: corners.map(({ normal }) => normal) };
}

/** A cube of 0.8 m. */
export function makeCrate() {
    const signs = [[-1, -1], [-1, 1], [1, -1], [1, 1]].map(pair => pair.map(sign => sign * 0.355));
    const battens = signs.flatMap(([a, b]) => [
        box([a, 0.4, b], [0.09, 0.8, 0.09]),
        box([0, 0.4 + a, b], [0.62, 0.09, 0.09]),
        box([a, 0.4 + b, 0], [0.09, 0.09, 0.62])
    ]);
    return [
        part('Boards', [0.62, 0.4, 0.18], [box([0, 0.4, 0], [0.74, 0.74, 0.74])]),
        part('Battens', [0.3, 0.17, 0.07], battens)
    ];
}

/** Hollow, with a wall of 3 cm. */
export function makePot() {
    const outside = [[0, 0], [0.16, 0], [0.29, 0.2], [0.31, 0.38], [0.17, 0.58], [0.21, 0.68]];
    const inside = [[0.18, 0.68], [0.14, 0.58], [0.28, 0.37], [0.26, 0.21], [0.145, 0.03], [0, 0.03]];
    return [part('Clay', [0.56, 0.16, 0.06], [lathe([...outside, ...inside], 14)])];
}

export function makePane() {
    return [part('Glass', [0.6, 0.85, 0.95], [box([0, 0.9, 0], [1.5, 1.8, 0.02])])];
}

export function makeBarricade() {
    const posts = [-0.8, 0.8].map(x => box([x, 0.7, -0.07], [0.13, 1.4, 0.13]));
    const planks = [
        [0.35, 4],
        [0.75, -7],
        [1.15, 3]
    ].map(([y, tilt]) => box([0, y, 0.02], [2.1, 0.24, 0.06], [0, 0, tilt]));
    return [part('Planks', [0.62, 0.4, 0.18], planks), part('Posts', [0.3, 0.17, 0.07], posts)];
}
