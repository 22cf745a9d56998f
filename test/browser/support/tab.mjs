import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { Picture } from './picture.mjs';

/** Chromium's remarks on what only the tests do: reading pixels back, and losing a context on purpose. */
const OWN_DOING = /GPU stall due to ReadPixels|CONTEXT_LOST_WEBGL: loseContext/;

function destroyApp({ app }) {
    // A page may have only a few contexts, and one that is merely unused still counts.
    const extension = app.graphicsDevice.gl?.getExtension('WEBGL_lose_context');
    app.destroy();
    extension?.loseContext();
}

/** A browser tab, in which tests take turns to run an app. Frames pass only when a test steps them. */
export class Tab {
    /** The page's warnings, errors, exceptions and failed requests. */
    problems = [];
    handle = null;

    static async open(browser, siteUrl) {
        const page = await browser.newPage({ viewport: { width: 480, height: 360 }, hasTouch: true });
        await page.addInitScript(() => (window.requestAnimationFrame = () => 0));
        return new Tab(page, siteUrl);
    }

    constructor(page, siteUrl) {
        Object.assign(this, { page, siteUrl });
        page.on('pageerror', error => this.problems.push(error.stack));
        page.on('console', (message) => {
            const isProblem = ['warning', 'error', 'assert'].includes(message.type());
            if (isProblem && !OWN_DOING.test(message.text())) this.problems.push(message.text());
        });
    }

    begin(device, title) {
        Object.assign(this, { device, title, looks: 0, problems: [] });
    }

    /** Destroys the test's app. Anything that the app logs as it goes fails the test. */
    async end() {
        if (this.handle) await this.run(destroyApp).catch(error => this.problems.push(error.message));
        this.handle = null;
    }

    async openStage(query = '') {
        // Loading the engine takes longer than most tests do.
        if (!this.page.url().endsWith(`stage.html${query}`)) await this.goto(`stage.html${query}`);
        await this.connect('/stage.mjs');
    }

    async openSample(scene = 'rain') {
        await this.goto(`?device=${this.device}&scene=${scene}`);
        await this.page.locator('#menu button').first().waitFor();
        await this.connect('/sample.mjs');
    }

    /** Uses one of the sample's options, which a small screen keeps folded away. */
    async useOption(label, use) {
        await this.page.getByText('Options').click();
        await use(this.page.getByLabel(label));
        await this.page.getByText('Options').click();
    }

    goto(path) {
        return this.page.goto(this.siteUrl + path);
    }

    async connect(module) {
        const load = async ([url, device]) => (await import(url)).connect(device);
        this.handle = await this.page.evaluateHandle(load, [module, this.device]);
        // The engine would fall back to WebGL2 without a word.
        expect(await this.run(({ app }) => app.graphicsDevice.deviceType), 'the back end').to.equal(this.device);
    }

    /** Runs `action(helpers, argument)` in the page, where `helpers` is what the page's `connect` returned. */
    run(action, argument) {
        return this.handle.evaluate(action, argument);
    }

    /** Runs the action, if there is one, and draws a frame. SHOTS_DIR names a folder that keeps every frame. */
    async look(action, argument) {
        if (action) await this.run(action, argument);
        const picture = new Picture(await this.run(({ draw }) => draw()));
        const folder = process.env.SHOTS_DIR;
        if (folder) {
            mkdirSync(folder, { recursive: true });
            writeFileSync(join(folder, `${this.title.replace(/\W+/g, '-')}-${++this.looks}.png`), picture.png);
        }
        return picture;
    }
}
