// The props of the sample's rooms. Each stands on its pivot, and is built as game art often is: of overlapping parts.
import { BoxGeometry, Quat, Vec3 } from 'playcanvas';

export const part = (name, color, triangles) => ({
    name, color, positions: triangles.flatMap(each => each.positions), normals: triangles.flatMap(each => each.normals)
});

/** Rounded, so that every platform's sines give the same file. */
export const rounded = vector => vector.toArray().map(value => Math.round(value * 1e5) / 1e5 + 0);

export function box(center, size, angles = [0, 0, 0]) {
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

/** 34 cm high. It is modelled solid, and its profile makes it hollow. */
export function makeBottle() {
    const outline = [[0, 0], [0.06, 0], [0.06, 0.19], [0.022, 0.26], [0.022, 0.34], [0, 0.34]];
    return [part('Glass', [0.1, 0.5, 0.2], [lathe(outline, 10)])];
}

/** 0.85 m high. */
export function makeTable() {
    const legs = [-0.7, 0.7].flatMap(x => [-0.33, 0.33].map(z => box([x, 0.4, z], [0.09, 0.8, 0.09])));
    const planks = [-0.3, 0, 0.3].map(z => box([0, 0.82, z], [1.7, 0.06, 0.29]));
    return [part('Planks', [0.62, 0.4, 0.18], planks), part('Legs', [0.3, 0.17, 0.07], legs)];
}

/** Three courses of slabs, of which the lowest is 3.4 × 2.3 m. */
export function makeRoof() {
    const courses = [0, 1, 2].map(i => box([0, 0.09 + i * 0.17, 0], [3.4 - i * 0.6, 0.18, 2.3 - i * 0.7]));
    return [part('Slate', [0.33, 0.41, 0.55], courses)];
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

/** 2.5 m wide and 3.95 m high, of stones in two tones. A pane fits between its piers. */
export function makeArch() {
    const piers = [-1, 1].flatMap(x => [0, 1, 2, 3, 4].map(course =>
        box([x, 0.27 + course * 0.54, 0], [0.5, 0.53, course % 4 === 0 ? 0.62 : 0.5])));
    const ring = Array.from({ length: 9 }, (_, i) => {
        const degrees = 10 + i * 20, angle = degrees * Math.PI / 180;
        const size = i === 4 ? [0.66, 0.38, 0.62] : [0.5, 0.38, 0.5 + i % 2 * 0.04];
        return box([Math.cos(angle), 2.7 + Math.sin(angle), 0], size, [0, 0, degrees]);
    });
    const stones = [...piers, ...ring];
    return [
        part('Pale stone', [0.75, 0.62, 0.45], stones.filter((_, i) => i % 2 === 0)),
        part('Dark stone', [0.6, 0.45, 0.3], stones.filter((_, i) => i % 2 === 1))
    ];
}

/** 2.6 m high. */
export function makeColumn() {
    const shaft = lathe([[0, 0.2], [0.33, 0.2], [0.26, 0.38], [0.22, 2.25], [0.32, 2.42], [0, 2.42]], 10);
    const blocks = [0.1, 2.5].map(y => box([0, y, 0], [0.72, 0.2, 0.72]));
    return [part('Pale stone', [0.75, 0.62, 0.45], [shaft]), part('Dark stone', [0.6, 0.45, 0.3], blocks)];
}

/** 0.9 m high. */
export function makeKeg() {
    const staves = lathe([[0, 0], [0.29, 0], [0.37, 0.3], [0.37, 0.6], [0.29, 0.9], [0, 0.9]], 10);
    const hoops = [0.24, 0.58].map(y => lathe([[0, y], [0.385, y], [0.385, y + 0.08], [0, y + 0.08]], 10));
    return [part('Staves', [0.7, 0.08, 0.05], [staves]), part('Hoops', [0.05, 0.05, 0.06], hoops)];
}

/** A metre across, facing -Z. It has no thickness, so its material must show both sides. */
export function makeBird() {
    const beak = [0, 0, -0.3], back = [0, 0.04, 0.14], breast = [0, -0.09, -0.06];
    const shoulder = [0.05, 0.02, -0.14], wrist = [0.26, 0.05, -0.17], elbow = [0.23, 0.04, 0.05];
    const right = [
        [beak, back, shoulder], [beak, shoulder, breast], [breast, shoulder, back],
        [shoulder, back, elbow], [shoulder, elbow, wrist], [wrist, elbow, [0.5, 0, 0.1]],
        [[0, 0.03, 0.08], [0, 0.02, 0.27], [0.11, 0.02, 0.34]]
    ];
    const left = right.map(corners => corners.map(([x, y, z]) => [-x, y, z]).reverse());
    return [part('Feathers', [0.9, 0.9, 0.9], [...right, ...left].map((positions) => {
        const [a, b, c] = positions.map(corner => new Vec3(corner));
        return { positions, normals: Array(3).fill(rounded(new Vec3().cross(b.sub(a), c.sub(a)).normalize())) };
    }))];
}
