import { readFileSync } from 'node:fs';
import { expect } from 'chai';
import { makeModels } from '../../assets/models.mjs';
import { makeRock } from '../../assets/rock.mjs';

describe('the sample\'s models', () => {
    it('are what the generator makes', () => {
        for (const [name, bytes] of Object.entries(makeModels())) {
            const committed = readFileSync(new URL(`../../assets/${name}`, import.meta.url));
            expect(committed.equals(bytes), `${name} is up to date; node assets/generate.mjs writes it`).to.equal(true);
        }
    });

    it('have a rock that is closed, with every face wound the same way', () => {
        const corners = makeRock(7).flatMap(({ positions }) => positions).map(String);
        const edges = corners.map((corner, i) => [corner, corners[i % 3 === 2 ? i - 2 : i + 1]]);
        expect(edges).to.have.length(60);
        expect(edges.map(([from, to]) => [to, from])).to.have.deep.members(edges);
    });
});
