import { serve } from '../../threads/serve';
import type { FractureReply, FractureRequest } from './request';
import { requestSteps } from './request';

/** A large fracture takes many seconds. Meanwhile the worker sends null this often, to show that it has not hung. */
const HEARTBEAT_MS = 1000;

serve<FractureRequest, FractureReply | null>((request, respond) => {
    const steps = requestSteps(request);
    let step = steps.next();
    for (let lastBeat = performance.now(); !step.done; step = steps.next()) {
        if (performance.now() - lastBeat < HEARTBEAT_MS) continue;
        lastBeat = performance.now();
        respond(null);
    }
    const reply = step.value;
    const surfaces = typeof reply === 'string' ? [] : reply.surfaces;
    respond(reply, surfaces.flatMap(({ vertices, indices }) => [vertices.buffer, indices.buffer]));
});
