import { expect } from 'chai';
import { launchChromium } from './chromium.mjs';
import { startSite } from './site.mjs';
import { Tab } from './tab.mjs';

const DEVICES = ['webgl2', 'webgpu'];

let site, browser, tab;

before('start the site and Chromium', async () => {
    site = await startSite();
    browser = await launchChromium();
    tab = await Tab.open(browser, site.url);
});

after(async () => {
    await browser?.close();
    await site?.close();
});

/**
 * A suite for each back end. `define(test, device)` declares its tests with `test(title, async (tab) => {})`.
 * Each fails if it leaves a warning or an error in the console. Each has an app of its own, unless
 * `shareApp` lets them save the time that it takes to compile shaders. A suite that is not about
 * drawing needs only one of the `devices`.
 */
export function describeOnEachDevice(title, define, { shareApp = false, devices = DEVICES } = {}) {
    for (const device of devices) {
        const test = (name, body) => it(name, async () => {
            tab.begin(device, `${title} ${device} ${name}`);
            try {
                await body(tab);
            } finally {
                if (!shareApp) await tab.end();
                // What the console says explains a failure better than the failure does.
                expect(tab.problems, 'the console').to.deep.equal([]);
            }
        });
        describe(`${title} on ${device}`, () => {
            after(() => tab.end());
            define(test, device);
        });
    }
}
