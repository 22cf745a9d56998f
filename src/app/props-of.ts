import { Props } from '../destruction/breakables/props';
import { FractureJobs } from '../destruction/fracture/jobs';
import fractureWorker from '../destruction/fracture/worker?worker';
import type { FeaturePasses } from './features';
import type { Runtime } from './runtime';

/**
 * An app's props, made when a script first needs them. Nothing else in the subsystem names their code, so a
 * bundler leaves destruction and fracture out of a game that has no use for them.
 */
export function propsOf(runtime: Runtime): Props {
    if (runtime.props) return runtime.props;
    const { app, world, renderer, host, destruction } = runtime;
    const props = new Props(app, world, renderer, host, new FractureJobs(fractureWorker), destruction);
    Object.assign(runtime.features, {
        propsBeforeStep: () => props.beforeStep(),
        recordFallSpeeds: () => props.falls.beforeStep(),
        detectLandings: () => props.falls.afterSubstep(),
        propsAfterStep: () => props.afterStep(),
        tickProps: () => props.tick(),
        resetPropBudgets: () => props.ledger.rollFrame()
    } satisfies FeaturePasses);
    runtime.props = props;
    return props;
}
