import { serve } from '../../src/threads/serve';

serve<Float32Array | string, Float32Array>((request, respond) => {
    if (typeof request === 'string') throw new Error(request);
    respond(request.reverse(), [request.buffer]);
});
