import { expect } from 'chai';
import * as pc from 'playcanvas';
import { gapBetween, sweep } from '../../src/geometry/collide.ts';
import { facePlane, fitShape } from '../../src/geometry/fit-shape.ts';
import { ShapeKind, primitiveShape, volumeOf } from '../../src/geometry/shape.ts';
import { Solid } from '../../src/geometry/solid.ts';
import { seededRandom } from '../support/scenes.mjs';

const { ONE, ZERO } = pc.Vec3;

function fit({ positions, indices = [] }, options = {}) {
    const soup = { positions: Float32Array.from(positions), indices: Uint32Array.from(indices) };
    return fitShape(soup, { kind: null, axis: null, offset: ZERO, maxHullPoints: 100, ...options });
}

describe('fitting shapes', () => {
    it('recognises the engine\'s primitives, and nothing else', () => {
        const geometries = [
            new pc.BoxGeometry(), new pc.SphereGeometry(), new pc.CapsuleGeometry({ radius: 0.5, height: 2 }),
            new pc.CylinderGeometry(), new pc.ConeGeometry(), new pc.TorusGeometry()
        ];
        const { Box, Sphere, Capsule, Cylinder, Hull } = ShapeKind;
        expect(geometries.map(each => fit(each).kind)).to.deep.equal([Box, Sphere, Capsule, Cylinder, Hull, Hull]);
    });

    it('finds a hull\'s volume and centre of mass', () => {
        const pyramid = fit({ positions: [-1, 0, -1, 1, 0, -1, 1, 0, 1, -1, 0, 1, 0, 3, 0, 0, 1, 0] });
        expect(volumeOf(pyramid, ONE)).to.be.closeTo(4, 1e-5);
        expect(pyramid.center.y).to.be.closeTo(0.75, 1e-5);
        expect(pyramid.points).to.have.length(15);
    });

    it('makes a closed hull that holds every point, whatever the cloud', () => {
        for (let seed = 1; seed <= 60; seed++) {
            const random = seededRandom(seed), size = 10 ** (seed % 7 - 3);
            // Every other cloud is on a lattice, which is full of points in one plane.
            const positions = Array.from(
                { length: 600 },
                () => size * (seed % 2 ? random() : Math.floor(random() * 4) / 3)
            );
            const hull = fit({ positions }, { kind: ShapeKind.Hull, maxHullPoints: 256 }), normal = new pc.Vec3();
            expect(hull.triangles.length / 3).to.equal(hull.points.length / 3 * 2 - 4);
            let worst = 0;
            for (let face = 0; face < hull.triangles.length; face += 3) {
                const distance = facePlane(normal, hull, face, ONE);
                for (let i = 0; i < positions.length; i += 3) {
                    worst = Math.max(
                        worst,
                        new pc.Vec3(positions.slice(i, i + 3)).sub(hull.center).dot(normal) - distance
                    );
                }
            }
            expect(worst / size, `seed ${seed}`).to.be.below(5e-3);
        }
    });

    it('keeps to the limit of vertices', () => {
        const hull = fit(new pc.SphereGeometry(), { kind: ShapeKind.Hull, maxHullPoints: 20 });
        expect(hull.points).to.have.length(60);
        expect(hull.volume).to.be.within(0.3, Math.PI / 6);
    });

    it('gives a plane, a line and a point some volume', () => {
        for (const positions of [[0, 0, 0, 1, 0, 0, 0, 0, 1], [0, 0, 0, 1, 1, 1], [2, 2, 2]]) {
            expect(fit({ positions }, { kind: ShapeKind.Hull }).volume).to.be.above(0);
        }
    });
});

describe('gaps and sweeps', () => {
    it('agree with the closed form for a box, as a primitive, a hull and a mesh', () => {
        const random = seededRandom(7), normal = new pc.Vec3();
        const around = reach => new pc.Vec3(random() - 0.5, random() - 0.5, random() - 0.5).mulScalar(reach);
        const shapes = [ShapeKind.Box, ShapeKind.Hull, ShapeKind.Mesh].map(kind => fit(new pc.BoxGeometry(), { kind }));
        for (let n = 0; n < 200; n++) {
            const scale = new pc.Vec3(0.2 + random(), -0.2 - random(), 0.2 + random());
            const rotation = new pc.Quat().setFromEulerAngles(around(720)), start = around(1).normalize().mulScalar(3);
            const gapAt = (point) => {
                const local = rotation.clone().invert().transformVector(point);
                return Math.hypot(
                    ...['x', 'y', 'z'].map(k => Math.max(Math.abs(local[k]) - Math.abs(scale[k]) / 2, 0))
                );
            };
            const path = around(0.1).sub(start), radius = n % 2 * 0.2;
            for (const shape of shapes) {
                const box = new Solid().setShape(shape, scale).setPose(ZERO, rotation);
                const ball = new Solid().setSphere(start, radius);
                expect(gapBetween(ball, box, normal)).to.be.closeTo(gapAt(start) - radius, 1e-4);
                const fraction = sweep(ball, path, box, normal);
                expect(gapAt(start.clone().addScaled(path, fraction))).to.be.closeTo(radius, 1e-3);
                expect(gapAt(start.clone().addScaled(path, fraction - 0.01))).to.be.above(radius);
                expect(normal.dot(path)).to.be.below(0);
            }
        }
    });

    it('measures cylinders and capsules to their curved sides', () => {
        const normal = new pc.Vec3(), point = new Solid().setSphere(new pc.Vec3(3, 5, 4), 0);
        const solidOf = kind => new Solid().setShape(primitiveShape(kind, new pc.Vec3(1, 2, 1)), ONE);
        expect(gapBetween(point, solidOf(ShapeKind.Cylinder), normal)).to.be.closeTo(5, 1e-4);
        expect(gapBetween(point, solidOf(ShapeKind.Capsule), normal)).to.be.closeTo(Math.hypot(5, 4) - 1, 1e-4);
    });
});
