import { distance } from '../../../core/vector';
import { Solid } from '../../../geometry/solid';
import type { Prop } from './prop';

/** A simulated prop may bear others where it has stayed within so many metres for so many seconds. */
const MAX_CREEP = 0.03;
const MIN_REST = 0.24;

/** Call in each step with the place of a simulated prop that is awake. One that leaves its place has gone from it. */
export function followMovingProp(prop: Prop, place: Solid): void {
    const { falls, breakables: { world: { steppedTime: time } } } = prop.registry;
    // What lay on a released prop has been seen to.
    const rest = prop.rest ??= { place: new Solid().copy(place), since: prop.body.isReleased ? time : -Infinity };
    if (distance(place.position, rest.place.position) < MAX_CREEP) return;
    if (time - rest.since > MIN_REST) falls.goneSupports.push([new Solid().copy(rest.place)]);
    rest.place.copy(place);
    rest.since = time;
}
