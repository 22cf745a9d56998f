import { expect } from 'chai';
import { parseAst } from 'rollup/parseAst';
import { inlineNumbers } from '../../tools/inline-numbers.mjs';

const inline = code => inlineNumbers().renderChunk.call({ parse: parseAst }, code);
const run = code => new Function(`${code} return result;`)();

describe('the build\'s inlining of numbers', () => {
    it('writes a short constant where it is used, with its name', () => {
        expect(inline('const A = 2, B = A * 3, C = 1 / 3; f(B, C);'))
            .to.equal('const A = 2, B = 2 /* A */ * 3, C = 1 / 3; f(6 /* B */, C);');
    });

    for (const [what, code] of Object.entries({
        'a negative number': 'const A = -2; const result = [1 -A, A ** 2];',
        'a method of a number': 'const A = 2; const result = A.toFixed(1);',
        'members of the same name': 'const A = 2; const o = { A: 5, [A]: 7 }, result = [o.A, o[A]];',
        'a shorthand property': 'const A = 2; const result = { A };',
        'a default value': 'const A = 2; const f = (x = A, { y = A } = {}) => x + y, result = f();',
        'shadowing': 'const A = 2, B = 3; const f = ([A]) => { const { x: B } = A; return B; }, result = f([{ x: 9 }]);'
    })) {
        it(`keeps the meaning of ${what}`, () => expect(run(inline(code))).to.deep.equal(run(code)));
    }
});
