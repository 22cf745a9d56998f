import { expect } from 'chai';
import { decodeBinary } from '../../src/core/wasm.ts';
import { encodeBinary } from '../../tools/compile-wasm.mjs';

describe('a binary as text', () => {
    it('is printable ASCII, and gives every byte back', () => {
        const bytes = Uint8Array.from({ length: 512 }, (_, i) => (i < 256 ? i : ~i)), text = encodeBinary(bytes);
        expect(text).to.match(/^[#-~]+$/);
        expect([...decodeBinary(text)]).to.eql([...bytes]);
    });
});
