import { serve } from '../../threads/serve';
import type { Order, Outcome } from './order';
import { orderSteps } from './order';
import { finish } from './steps';

serve<Order, Outcome>((order, respond) => {
    const outcome = finish(orderSteps(order));
    const surfaces = typeof outcome === 'string' ? [] : outcome.surfaces;
    respond(outcome, surfaces.flatMap(({ vertices, indices }) => [vertices.buffer, indices.buffer]));
});
