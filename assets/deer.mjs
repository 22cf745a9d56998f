// The sample's deer: a skinned model at three levels of detail, with a trot and a gallop. It faces -Z, in metres.
import { Quat, Vec3 } from 'playcanvas';
import { rounded } from './props.mjs';

const COAT = [0.42, 0.17, 0.05];
const HORN = [0.8, 0.72, 0.58];
const KEYS = 16;

const LEGS = [['Fore', -0.36, 'Chest'], ['Hind', 0.42, 'Hips']].flatMap(([end, z, parent]) =>
    [['left', -0.11], ['right', 0.11]].map(([side, x]) => ({ name: `${end} ${side}`, x, z, parent })));

export const DEER_BONES = [
    { name: 'Hips', position: [0, 0.92, 0.35] },
    { name: 'Chest', parent: 'Hips', position: [0, 0.92, -0.1] },
    { name: 'Neck', parent: 'Chest', position: [0, 1.02, -0.45] },
    { name: 'Tail', parent: 'Hips', position: [0, 1.02, 0.56] },
    ...LEGS.flatMap(({ name, x, z, parent }) => [
        { name, parent, position: [x, 0.88, z] },
        { name: `${name} shin`, parent: name, position: [x, 0.45, z + (z > 0 ? 0.1 : 0)] }
    ])
];

// A limb is a tube through rings of [centre, radius, bones, the coarsest level that has the ring].
const BODY = [
    [[0, 0.97, 0.62], 0, ['Hips'], 2],
    [[0, 0.94, 0.52], 0.16, ['Hips'], 1],
    [[0, 0.92, 0.3], 0.21, ['Hips'], 2],
    [[0, 0.91, 0], 0.2, ['Hips', 'Chest'], 0],
    [[0, 0.92, -0.32], 0.23, ['Chest'], 2],
    [[0, 1.07, -0.52], 0.14, ['Chest', 'Neck'], 1],
    [[0, 1.32, -0.62], 0.08, ['Neck'], 0],
    [[0, 1.45, -0.7], 0.1, ['Neck'], 2],
    [[0, 1.4, -0.92], 0.045, ['Neck'], 0],
    [[0, 1.39, -0.96], 0, ['Neck'], 2]
];
const TAIL = [[[0, 1.02, 0.55], 0, ['Tail'], 1], [[0, 1, 0.66], 0.07, ['Tail'], 1], [[0, 0.88, 0.76], 0, ['Tail'], 1]];

const legOf = ({ name, x, z, parent }) => [
    [[x, 0.95, z], z > 0 ? 0.14 : 0.1, [parent, name], 2],
    [[x, 0.66, z + (z > 0 ? -0.02 : 0.01)], z > 0 ? 0.085 : 0.06, [name], 0],
    [[x, 0.45, z + (z > 0 ? 0.1 : 0)], 0.038, [name, `${name} shin`], 1],
    [[x, 0.06, z + 0.02], 0.028, [`${name} shin`], 0],
    [[x, 0, z], 0, [`${name} shin`], 2]
];

const tineOf = (from, to) => [[from, 0.022, ['Neck'], 1], [to, 0, ['Neck'], 1]];
const antlerOf = side => [
    tineOf([side * 0.04, 1.5, -0.68], [side * 0.28, 1.92, -0.52]),
    tineOf([side * 0.11, 1.62, -0.63], [side * 0.14, 1.8, -0.8]),
    tineOf([side * 0.19, 1.76, -0.58], [side * 0.36, 1.84, -0.68])
];

/** The parts at a level of detail, from 0 to 2. */
export function makeDeer(level) {
    const [bodySides, legSides] = [[14, 8], [5, 3], [3, 3]][level];
    const coat = [...tube(BODY, level, bodySides), ...LEGS.flatMap(leg => tube(legOf(leg), level, legSides))];
    const horns = [-1, 1].flatMap(side => antlerOf(side).slice(0, level > 0 ? 1 : 3));
    const pale = [TAIL, ...horns].flatMap(limb => tube(limb, level, legSides));
    return [partOf('Coat', COAT, coat), partOf('Horn', HORN, pale)].filter(({ positions }) => positions.length > 0);
}

/** Triangles, each a list of corners. */
function tube(limb, level, sides) {
    const kept = limb.filter(([,,, coarsest]) => level <= coarsest);
    const rings = kept.map(([center, radius, bones], i) => {
        const along = new Vec3((kept[i + 1] ?? kept[i])[0]).sub(new Vec3((kept[i - 1] ?? kept[i])[0])).normalize();
        const up = new Vec3().cross(Vec3.RIGHT, along).normalize(), across = new Vec3().cross(along, up);
        return Array.from({ length: sides }, (_, side) => {
            const angle = side / sides * 2 * Math.PI;
            const offset = up.clone().mulScalar(Math.cos(angle)).addScaled(across, Math.sin(angle) * 0.85);
            return { position: offset.mulScalar(radius).add(new Vec3(center)), bones };
        });
    });
    return rings.slice(1).flatMap((to, i) => to.flatMap((_, side) => {
        const from = rings[i], next = (side + 1) % sides;
        return [
            ...kept[i][1] > 0 ? [[from[side], from[next], to[next]]] : [],
            ...kept[i + 1][1] > 0 ? [[from[side], to[next], to[side]]] : []
        ];
    }));
}

function partOf(name, color, triangles) {
    const corners = triangles.flat(), four = list => [0, 1, 2, 3].map(i => list[i] ?? 0);
    const normalOf = ([a, b, c]) => new Vec3().cross(b.clone().sub(a), c.clone().sub(a)).normalize();
    return {
        name,
        color,
        positions: corners.map(({ position }) => rounded(position)),
        normals: triangles.flatMap(each => Array(3).fill(rounded(normalOf(each.map(({ position }) => position))))),
        joints: corners.map(({ bones }) => four(bones.map(bone => DEER_BONES.findIndex(each => each.name === bone)))),
        weights: corners.map(({ bones }) => four(bones.map(() => 1 / bones.length)))
    };
}

// Angles are in degrees. `steps` has the share of a stride by which each leg is ahead, and `hops` is hops a stride.
const GAITS = {
    Trot: {
        duration: 0.7, steps: [0, 0.5, 0.5, 0], swing: 24, fold: 50, hops: 2, hop: 0.03, rock: 0, neck: 0, tail: 0
    },
    Gallop: {
        duration: 0.5, steps: [0, 0.1, 0.5, 0.6], swing: 48, fold: 85, hops: 1, hop: 0.16, rock: 9, neck: -28, tail: -95
    }
};

/** A clip for `encodeGlb`. */
export function makeGait(name) {
    const { duration, steps, swing, fold, hops, hop, rock, neck, tail } = GAITS[name];
    const phases = Array.from({ length: KEYS + 1 }, (_, i) => i / KEYS), wave = turns => Math.sin(turns * 2 * Math.PI);
    const pitch = (node, angleAt) => ({
        node, path: 'rotation', values: phases.map(t => rounded(new Quat().setFromEulerAngles(angleAt(t), 0, 0)))
    });
    const hipsAt = t => rounded(new Vec3(DEER_BONES[0].position).addScaled(Vec3.UP, hop * (1 + wave(t * hops)) / 2));
    const curves = [
        { node: 'Hips', path: 'translation', values: phases.map(hipsAt) },
        pitch('Hips', t => rock * wave(t + 0.25)),
        pitch('Chest', t => rock * wave(t)),
        pitch('Neck', t => neck - (rock + 3) * wave(t * hops + 0.15)),
        pitch('Tail', t => tail + 8 * wave(t * hops)),
        ...LEGS.flatMap((leg, i) => [
            pitch(leg.name, t => swing * wave(t + steps[i])),
            // A shin folds while its leg swings forward: the fore ones back, and the hind ones under the belly.
            pitch(`${leg.name} shin`, t => (leg.z > 0 ? 0.7 : -1) * fold * Math.max(wave(t + steps[i] + 0.25), 0))
        ])
    ];
    return { name, times: phases.map(t => t * duration), curves };
}
