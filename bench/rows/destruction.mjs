import { atLeast, atMost, check, figure, ratio, ratioWithin } from './targets.mjs';

const NO_TARGET = { text: 'no target', isMet: () => true };

function allDestroyed(id) {
    return [
        check(id, `crates left standing, ${id}`, o => o.crates - o.destroyed),
        check(id, `pieces under the floor, ${id}`, o => o.underFloor)
    ];
}

export const DESTRUCTION_ROWS = {
    break: {
        measurements: ['plugin break', 'stock break'],
        targets: [
            ratio('breakMs', 'stock break', 'plugin break', atLeast(10)),
            ratio('withNextFrameMs', 'stock break', 'plugin break', NO_TARGET),
            check('plugin break', 'pieces with no body after that frame', o => 30 - o.bodies)
        ]
    },
    draws: {
        measurements: ['plugin draws', 'stock draws'],
        targets: [
            figure('plugin draws', 'drawsInAPass', atMost(8)),
            check('plugin draws', 'crates not fractured', o => 24 - o.fractured)
        ]
    },
    blast: {
        measurements: ['plugin blast40', 'stock blast40', 'plugin blast400'],
        targets: [
            ratio('worstFrameMs', 'stock blast40', 'plugin blast40', atLeast(4)),
            ratio('worstFrameMs', 'plugin blast400', 'plugin blast40', atMost(2)),
            ...allDestroyed('plugin blast40'),
            ...allDestroyed('plugin blast400')
        ]
    },
    intact: {
        measurements: ['plugin intact', 'plugin sleeping'],
        targets: [
            ratioWithin('plugin intact', 'frameUs', 'frameWithoutScriptUs', atMost(1.05)),
            ratioWithin('plugin sleeping', 'sleepingUs', 'staticUs', NO_TARGET)
        ]
    }
};
