import { fileURLToPath } from 'node:url';
import { expect } from 'chai';
import { build } from 'esbuild';
import { ROOT, blocksOf } from '../docs/pages.mjs';
import { launchChromium } from './support/chromium.mjs';
import { expectAlike, expectUnlike, isRed } from './support/picture.mjs';
import { Tab } from './support/tab.mjs';

/** Nothing listens here: the page's requests are answered before they leave the browser. */
const SITE = 'http://localhost/';

const blockOf = name => blocksOf('docs/getting-started.md').find(({ language, code }) => (
    language !== 'sh' && code.split('\n', 2).join().includes(name)
)).code;

/** The manual's program, and what a test needs to look at it. */
async function bundleProgram() {
    const contents = `${blockOf('main.js')}
        import { draw, step } from './test/browser/page/frames.mjs';
        export const connect = () => ({ app, prop, draw, step });`;
    const { outputFiles } = await build({
        stdin: { contents, resolveDir: fileURLToPath(ROOT) },
        bundle: true, format: 'esm', external: ['fs', 'path', 'node:*'], write: false, logLevel: 'error'
    });
    return outputFiles[0].text;
}

describe('the project in docs/getting-started.md', () => {
    let browser;
    before(async () => (browser = await launchChromium()));
    after(() => browser?.close());

    it('shows a crate, which one click shatters and another mends', async () => {
        const tab = await Tab.open(browser, SITE), { page } = tab, program = await bundleProgram();
        await page.route(SITE, route => route.fulfill({ contentType: 'text/html', body: blockOf('index.html') }));
        await page.route(`${SITE}main.js`, route => route.fulfill({ contentType: 'text/javascript', body: program }));
        tab.begin('webgl2', 'getting started');
        await tab.goto('');
        await tab.connect('/main.js');

        const whole = await tab.look(({ prop }) => prop.prepare());
        expect(whole.count(isRed)).to.be.above(3000);
        await page.mouse.click(100, 100);
        expectUnlike(await tab.look(({ step }) => step(30)), whole);
        expect(await tab.run(({ prop }) => prop.debris.length)).to.equal(24);
        await page.mouse.click(100, 100);
        expectAlike(await tab.look(({ step }) => step(120)), whole);
        expect(tab.problems).to.deep.equal([]);
    });
});
