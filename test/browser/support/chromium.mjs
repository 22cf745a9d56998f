import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome'];

/** Both back ends draw in software, so that pictures are the same with any GPU or none. */
const FLAGS = [
    '--use-angle=swiftshader', '--enable-unsafe-swiftshader',
    '--enable-unsafe-webgpu', '--enable-features=Vulkan', '--use-vulkan=swiftshader',
    '--use-webgpu-adapter=swiftshader',
    '--disable-quic', '--disable-background-networking', '--disable-component-update', '--disable-sync'
];

function findChromium() {
    const candidates = process.env.PATH.split(delimiter).flatMap(folder => NAMES.map(name => join(folder, name)));
    const path = process.env.CHROMIUM || candidates.find(existsSync);
    if (!path) throw new Error('Chromium is not on PATH. Install it, or set CHROMIUM to its executable.');
    return path;
}

export function launchChromium() {
    return chromium.launch({ executablePath: findChromium(), args: FLAGS });
}
