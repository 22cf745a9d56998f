import { FractureJobs } from '../destruction/fracture/jobs';
import fractureWorker from '../destruction/fracture/worker?worker';
import { Props } from '../destruction/breakables/props';
import type { Runtime } from './runtime';

/**
 * An app's props, made when a script first needs them. Nothing else in the subsystem names their code, so a
 * bundler leaves destruction and fracture out of a game that has no use for them.
 */
export function propsOf(runtime: Runtime): Props {
    const { app, world, renderer, host, frame, destruction } = runtime;
    frame.props ??= new Props(app, world, renderer, host, new FractureJobs(fractureWorker), destruction, frame);
    return frame.props;
}
