import { expect } from 'chai';
import { Rota, RotaMember } from '../../src/core/rota.ts';

function fill(rota, count) {
    const members = Array.from({ length: count }, (_, id) => Object.assign(new RotaMember(), { id }));
    for (const member of members) rota.add(member);
    return members;
}

function visited(rota, stays = () => false) {
    const ids = [];
    rota.visitDue(member => ids.push(member.id) && stays(member));
    return ids.sort();
}

describe('a rota', () => {
    it('never visits a deleted member, and visits one that has come back once', () => {
        const rota = new Rota(), members = fill(rota, 5);
        expect(visited(rota, ({ id }) => id > 1)).to.deep.equal([0, 1, 2, 3, 4]);
        for (const id of [3, 0, 4]) rota.delete(members[id]);
        rota.add(members[4]);
        expect(visited(rota)).to.deep.equal([2, 4]);
        rota.takeTurns(9);
        expect(visited(rota)).to.deep.equal([1, 2, 4]);
    });

    it('deletes a member without looking at the others', () => {
        const rota = new Rota(), members = fill(rota, 500);
        let reads = 0;
        const get = (list, key) => ++reads && list[key];
        for (const [key, value] of Object.entries(rota)) {
            if (Array.isArray(value)) rota[key] = new Proxy(value, { get });
        }
        for (const member of members) rota.delete(member);
        expect(reads).to.be.below(members.length * 8);
    });
});
