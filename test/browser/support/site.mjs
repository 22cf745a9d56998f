import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import sirv from 'sirv';
import { assemble } from '../../../sample-project/tools/assemble.mjs';

const PAGE_FOLDER = fileURLToPath(new URL('../page', import.meta.url));
const DRACO_FOLDER = fileURLToPath(new URL('../../../node_modules/draco3d', import.meta.url));
const OLDEST_ENGINE_FOLDER = fileURLToPath(new URL('../../../node_modules/playcanvas-oldest/build', import.meta.url));

/** What a page's query asks for: `?isolated`, or `?policy=` and a content security policy. */
const HEADERS = {
    isolated: () => ({ 'Cross-Origin-Opener-Policy': 'same-origin', 'Cross-Origin-Embedder-Policy': 'require-corp' }),
    policy: value => ({ 'Content-Security-Policy': value })
};

/** Serves the sample with the debug engine, the tests' own page, a Draco decoder, the oldest engine and the props. */
export async function startSite() {
    const folder = await mkdtemp(join(tmpdir(), 'instanced-physics-'));
    await assemble(folder, { debug: true });
    const folders = [folder, PAGE_FOLDER, DRACO_FOLDER, OLDEST_ENGINE_FOLDER, process.env.PROPS_DIR];
    const serve = serveFirstOf(folders.filter(Boolean));
    const server = createServer((request, response) => {
        for (const [name, value] of new URL(request.url, 'http://site').searchParams) {
            if (name in HEADERS) response.setHeaders(new Headers(HEADERS[name](value)));
        }
        serve(request, response);
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    return {
        url: `http://127.0.0.1:${server.address().port}/`,
        async close() {
            server.close();
            await rm(folder, { recursive: true });
        }
    };
}

function serveFirstOf([folder, ...others]) {
    const serve = sirv(folder, { dev: true }), next = others.length > 0 ? serveFirstOf(others) : null;
    return (request, response) => serve(request, response, next ? () => next(request, response) : undefined);
}
