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
 * Each has an app of its own, and fails if it leaves a warning or an error in the console.
 */
export function describeOnEachDevice(title, define) {
    for (const device of DEVICES) {
        const test = (name, body) => it(name, () => runInTab(device, `${title} ${device} ${name}`, body));
        describe(`${title} on ${device}`, () => define(test, device));
    }
}

async function runInTab(device, title, body) {
    tab.begin(device, title);
    try {
        await body(tab);
    } finally {
        await tab.end();
        // What the console says explains a failure better than the failure does.
        expect(tab.problems, 'the console').to.deep.equal([]);
    }
}
