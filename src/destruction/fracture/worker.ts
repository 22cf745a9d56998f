import { serve } from '../../threads/serve';
import type { FractureReply, FractureRequest } from './request';
import { requestSteps } from './request';
import { runToEnd } from './steps';

serve<FractureRequest, FractureReply>((request, respond) => {
    const reply = runToEnd(requestSteps(request));
    const surfaces = typeof reply === 'string' ? [] : reply.surfaces;
    respond(reply, surfaces.flatMap(({ vertices, indices }) => [vertices.buffer, indices.buffer]));
});
