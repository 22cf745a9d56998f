import { atLeast, atMost, check, figure, NO_TARGET, ratio, ratioWithin } from './targets.mjs';

function allDestroyed(id) {
    return [
        check(id, `props left standing, ${id}`, o => o.props - o.destroyed),
        check(id, `pieces under the floor, ${id}`, o => o.underFloor)
    ];
}

function breakRow(id) {
    return {
        measurements: [id, 'stock break'],
        targets: [
            ratio('breakMs', 'stock break', id, atLeast(10)),
            ratio('withNextFrameMs', 'stock break', id, NO_TARGET),
            check(id, 'pieces with no body after that frame', o => 30 - o.bodies)
        ]
    };
}

function blastRow(scenario, timesStock) {
    const [on40, on400] = [`plugin ${scenario}40`, `plugin ${scenario}400`];
    return {
        measurements: [on40, 'stock blast40', on400],
        targets: [
            ratio('worstFrameMs', 'stock blast40', on40, atLeast(timesStock)),
            ratio('worstFrameMs', on400, on40, atMost(2)),
            ...allDestroyed(on40),
            ...allDestroyed(on400)
        ]
    };
}

export const DESTRUCTION_ROWS = {
    'break': breakRow('plugin break'),
    'draws': {
        measurements: ['plugin draws', 'stock draws'],
        targets: [
            figure('plugin draws', 'drawsInAPass', atMost(8)),
            check('plugin draws', 'crates not fractured', o => 24 - o.fractured)
        ]
    },
    'blast': blastRow('blast', 20),
    'grenade': {
        measurements: ['plugin grenade', 'plugin shared-grenade'],
        targets: [
            ratio('meanFrameMs', 'plugin shared-grenade', 'plugin grenade', atLeast(8)),
            ...allDestroyed('plugin grenade')
        ]
    },
    'intact': {
        measurements: ['plugin intact', 'plugin sleeping'],
        targets: [
            ratioWithin('plugin intact', 'frameUs', 'frameWithoutScriptUs', atMost(1.05)),
            ratioWithin('plugin sleeping', 'sleepingUs', 'staticUs', NO_TARGET)
        ]
    },
    'hole': {
        measurements: ['plugin hole1000', 'plugin hole100', 'plugin break'],
        targets: [
            ratio('withNextFrameMs', 'plugin hole1000', 'plugin break', atMost(3)),
            ratio('withNextFrameMs', 'plugin hole100', 'plugin hole1000', atLeast(0.5)),
            ...['plugin hole1000', 'plugin hole100'].flatMap(id => [
                check(id, `holes that stop a ray, ${id}`, o => o.blockedHoles),
                check(id, `pieces short of 6 in the smallest hole, ${id}`, o => Math.max(6 - o.pieces, 0))
            ])
        ]
    },
    'walls': {
        measurements: ['plugin walls'],
        targets: [ratioWithin('plugin walls', 'partialUs', 'wholeUs', atMost(1.05))]
    },
    'breakables': {
        measurements: ['plugin breakables', 'plugin blastAmong'],
        targets: [
            ratioWithin('plugin breakables', 'breakableUs', 'plainUs', atMost(1.1)),
            figure('plugin breakables', 'bytesEach', atMost(32)),
            check('plugin breakables', 'instances that are not breakable', o => 50000 - o.breakables),
            ratioWithin('plugin blastAmong', 'among50000Ms', 'among500Ms', atMost(2)),
            check('plugin blastAmong', 'unlike or idle blasts', o => +(o.broken !== o.brokenAmong500 || !o.broken))
        ]
    },
    'save': {
        measurements: ['plugin save'],
        targets: [
            figure('plugin save', 'bytesPerBox', atMost(48)),
            ...['saveMs', 'loadMs'].map(name => ratioWithin('plugin save', name, 'spawnMs', atMost(2))),
            check('plugin save', 'boxes lost or moved', o => 100000 - o.boxes + o.moved)
        ]
    },
    'shared-break': breakRow('plugin shared-break'),
    'shared-blast': blastRow('shared-blast', 4)
};
