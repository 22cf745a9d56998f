import { expect } from 'chai';
import { depthIn, hullPart, hullPlanes, isClosed, signedVolumeOf } from './fragments.mjs';

/** Asserts what must hold for every fragment of every mesh. */
export function expectSound(fragments, maxHullVertices = 20) {
    expect(fragments).to.not.be.empty;
    for (const fragment of fragments) {
        expect(isClosed(fragment.parts), 'closed').to.equal(true);
        expect(signedVolumeOf(fragment.parts), 'drawn volume').to.be.above(0);
        expectSoundBody(fragment, maxHullVertices);
        for (const { positions, normals, uvs } of fragment.parts) {
            expect([normals.length, uvs.length * 1.5]).to.deep.equal([positions.length, positions.length]);
            expect([positions, normals, uvs].every(values => values.every(Number.isFinite)), 'finite').to.equal(true);
        }
    }
}

export function expectSoundBody(fragment, maxHullVertices = 20) {
    expect(fragment.volume, 'volume').to.be.above(0).and.below(Infinity);
    expect(fragment.hull.points.length / 3, 'hull vertices').to.be.within(4, maxHullVertices);
    expect(isClosed([hullPart(fragment)]), 'hull closed').to.equal(true);
    expect(depthIn(hullPlanes(fragment), [0, 0, 0]), 'depth of the centroid in the hull').to.be.above(0);
}
