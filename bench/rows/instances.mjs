import { atLeast, atMost, check, figure, ratio, ratioWithin, under } from './targets.mjs';

function noneLost(id) {
    return check(id, 'boxes lost or under the floor', o => o.underFloor);
}

function allSimulated(id) {
    return [
        check(id, 'boxes with no body after the first frame', o => o.boxes - o.bodiesAtOnce),
        check(id, 'boxes that never moved', o => o.boxes - o.simulated),
        noneLost(id)
    ];
}

function againstPeers(scene, timesStock, ...moreTargets) {
    const id = `plugin ${scene}`;
    return {
        measurements: [id, `stock ${scene}`, `bare ${scene}`, `havok ${scene}`],
        targets: [
            ratio('meanFrameMs', `stock ${scene}`, id, atLeast(timesStock)),
            ratio('meanFrameMs', `havok ${scene}`, id, atLeast(1)),
            ...moreTargets,
            ...allSimulated(id)
        ]
    };
}

function inWorker(scene) {
    const id = `plugin worker-${scene}`;
    return [ratio('meanFrameMs', `havok ${scene}`, id, atLeast(5)), ...allSimulated(id)];
}

export const INSTANCE_ROWS = {
    overhead: {
        measurements: ['plugin overhead', 'bare pile'],
        targets: [ratio('meanFrameMs', 'plugin overhead', 'bare pile', atMost(1.2)), ...allSimulated('plugin overhead')]
    },
    field: againstPeers('field', 8),
    pile: againstPeers('pile', 5, check('plugin pile', '% of boxes sunk', o => 100 * o.sunk / o.boxes, under(1))),
    spawn: {
        measurements: ['plugin spawn', 'stock spawn'],
        targets: [ratio('spawnMs', 'stock spawn', 'plugin spawn', atLeast(100)), noneLost('plugin spawn')]
    },
    rest: {
        measurements: ['plugin rest'],
        targets: [
            ratioWithin('plugin rest', 'frameUs', 'frameWith100Us', atMost(1.1)),
            ratioWithin('plugin rest', 'rayUs', 'rayAmong1000Us', atMost(3)),
            ratioWithin('plugin rest', 'overlapUs', 'overlapAmong1000Us', atMost(3)),
            figure('plugin rest', 'bytesPerBox', atMost(300)),
            check('plugin rest', 'bytes uploaded', o => Math.max(o.uploadedBytes, o.reportedUploadedBytes)),
            check('plugin rest', 'boxes not stored', o => o.boxes - o.stored),
            check('plugin rest', 'boxes out of place', o => o.moved),
            check('plugin rest', 'wrong answers to queries', o => o.wrongRays + o.wrongOverlaps)
        ]
    },
    burst: {
        measurements: ['plugin burst'],
        targets: [
            figure('plugin burst', 'p95FrameMs', under(7.5)),
            figure('plugin burst', 'secondsToRest', atMost(20)),
            check('plugin burst', 'boxes not moving by the second frame', o => o.boxes - o.movingBySecondFrame),
            check('plugin burst', 'boxes still moving at the end', o => o.boxes - o.atRest),
            check('plugin burst', 'boxes left in mid-air', o => o.floating),
            noneLost('plugin burst')
        ]
    },
    worker: {
        measurements: ['plugin worker-pile', 'havok pile', 'plugin worker-field', 'havok field'],
        targets: [...inWorker('pile'), ...inWorker('field')]
    }
};
