import { atLeast, atMost, check, figure, NO_TARGET, ratio, ratioWithin, under } from './targets.mjs';

function noneLost(id) {
    return check(id, `bodies lost or under the floor, ${id}`, o => o.underFloor);
}

function allSimulated(id) {
    return [
        check(id, `instances with no body after the first frame, ${id}`, o => o.boxes - o.bodiesAtOnce),
        check(id, `bodies that never moved, ${id}`, o => o.boxes - o.simulated),
        noneLost(id)
    ];
}

function lyingWell(id) {
    return [
        check(id, `deepest overlap in cm, ${id}`, o => o.deepestOverlapCm, atMost(2)),
        check(id, `bodies left in mid-air, ${id}`, o => o.floating)
    ];
}

function fewSunk(id) {
    return check(id, '% of boxes sunk', o => 100 * o.sunk / o.boxes, under(1));
}

function joinRows(...rows) {
    return { measurements: rows.flatMap(row => row.measurements), targets: rows.flatMap(row => row.targets) };
}

function onFast(scene, timesHavok, ...moreTargets) {
    const id = `plugin ${scene}`, peer = `havok ${scene}`;
    return {
        measurements: [id, peer],
        targets: [
            ratio('meanFrameMs', peer, id, atLeast(timesHavok)),
            ratio('awakeFrameMs', peer, id, atLeast(2)),
            ...moreTargets,
            ...allSimulated(id),
            ...lyingWell(id)
        ]
    };
}

function inWorker(scene) {
    const id = `plugin worker-${scene}`, peer = `havok ${scene}`;
    return {
        measurements: [id, peer],
        targets: [
            ratio('meanFrameMs', peer, id, atLeast(8)),
            figure(id, 'droppedMs', atMost(0)),
            ...allSimulated(id),
            ...lyingWell(id)
        ]
    };
}

function onShared(scene, timesStock, ...moreTargets) {
    const id = `plugin shared-${scene}`;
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

function burstRow(id, frameGoal) {
    return {
        measurements: [id],
        targets: [
            figure(id, 'p95FrameMs', frameGoal),
            figure(id, 'secondsToRest', atMost(20)),
            check(id, 'boxes not moving by the second frame', o => o.boxes - o.movingBySecondFrame),
            check(id, 'boxes still moving at the end', o => o.boxes - o.atRest),
            check(id, 'boxes left in mid-air', o => o.floating),
            noneLost(id)
        ]
    };
}

function spawnRow(id, name, timesStock) {
    return {
        measurements: [id, 'stock spawn'],
        targets: [ratio(name, 'stock spawn', id, atLeast(timesStock)), noneLost(id)]
    };
}

export const INSTANCE_ROWS = {
    'pile': onFast('pile', 4, figure('plugin pile', 'awakeStepMs', NO_TARGET)),
    'field': onFast('field', 3),
    'shards': onFast('shards', 4),
    'terrain': joinRows(onFast('terrain-pile', 3), onFast('terrain-shards', 3)),
    'churn': {
        measurements: ['plugin churn', 'havok churn'],
        targets: [
            ratio('meanFrameMs', 'havok churn', 'plugin churn', atLeast(2)),
            check('plugin churn', 'boxes never thrown', o => o.neverThrown),
            noneLost('plugin churn'),
            ...lyingWell('plugin churn')
        ]
    },
    'worker': joinRows(inWorker('pile'), inWorker('field')),
    'burst': burstRow('plugin burst', atMost(8)),
    'spawn': spawnRow('plugin spawn', 'withNextFrameMs', 20),
    'memory': {
        measurements: ['plugin memory'],
        targets: [
            figure('plugin memory', 'bytesPerBoxInPile', atMost(1024)),
            figure('plugin memory', 'bytesPerBoxInField', atMost(1024)),
            figure('plugin memory', 'bytesPerStoredBox', atMost(300)),
            check('plugin memory', 'boxes with no body', o => 20000 - o.bodiesInPile - o.bodiesInField)
        ]
    },
    'rest': {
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
    'shared-overhead': {
        measurements: ['plugin shared-overhead', 'bare pile'],
        targets: [
            ratio('meanFrameMs', 'plugin shared-overhead', 'bare pile', atMost(1.2)),
            ...allSimulated('plugin shared-overhead')
        ]
    },
    'shared-pile': onShared('pile', 5, fewSunk('plugin shared-pile')),
    'shared-field': onShared('field', 8),
    'shared-spawn': spawnRow('plugin shared-spawn', 'spawnMs', 100),
    'shared-burst': burstRow('plugin shared-burst', under(7.5))
};
