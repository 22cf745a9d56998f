import { atLeast, check, ratio } from './targets.mjs';

export const FRACTURE_ROWS = {
    fracture: {
        measurements: ['plugin fracture', 'pinata fracture'],
        targets: [
            ratio('medianMs', 'pinata fracture', 'plugin fracture', atLeast(3)),
            ratio('medianTriangles', 'pinata fracture', 'plugin fracture', atLeast(2)),
            check('plugin fracture', 'props with a fragment that is not closed', o => o.props - o.closedProps)
        ]
    }
};
