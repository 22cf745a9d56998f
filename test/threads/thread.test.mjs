import { fileURLToPath } from 'node:url';
import { expect } from 'chai';
import { Thread } from '../../src/threads/thread.ts';
import { bundleWorker } from '../../tools/inline.mjs';

describe('a thread', () => {
    let source;
    before(async () => {
        source = await bundleWorker(fileURLToPath(new URL('echo-worker.ts', import.meta.url)));
    });

    function ask(request, transfer) {
        return new Promise((resolve) => {
            const thread = new Thread(source, (reply) => {
                thread.stop();
                resolve({ reply });
            }, failure => resolve({ failure }));
            thread.post(request, transfer);
        });
    }

    it('passes buffers both ways without copying', async () => {
        const request = new Float32Array([1, 2, 3]);
        const { reply } = await ask(request, [request.buffer]);
        expect([...reply]).to.eql([3, 2, 1]);
        expect(request).to.have.length(0);
    });

    it('reports an exception in the worker as a failure', async () => {
        expect(await ask('broken')).to.eql({ failure: 'broken' });
    });

    it('reports a refusal later, and does not throw', async () => {
        globalThis.Worker = function () {
            throw new Error('refused');
        };
        const answer = ask(new Float32Array(1));
        delete globalThis.Worker;
        expect(await answer).to.eql({ failure: 'refused' });
    });
});
