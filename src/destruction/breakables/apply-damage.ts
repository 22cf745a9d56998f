import { Vec3 } from 'playcanvas';
import { Bounds } from '../../core/bounds';
import { copy } from '../../core/vector';
import { fireSafely } from '../../instances/data/events';
import { centerOf } from '../hosts/entity/intact-body';
import type { Prop } from '../hosts/entity/prop';
import { dropLoot } from '../hosts/loot-drops';
import type { Blow, DamageEvent, DamageResult } from './damage';
import { PROP_EVENTS, unharmed } from './damage';
import type { PropState } from './health';
import { presentBreak } from './show-break';

/** Metres around a broken prop in which the game's bodies are woken. */
const WAKING_MARGIN = 0.1;

const region = new Bounds();

/** A blow that has been decided, and not yet shown. */
export interface Wound {
    readonly prop: Prop;
    readonly blow: Blow;
    readonly result: DamageResult;
    /** Null if the blow was ignored. */
    readonly event: DamageEvent | null;
    readonly changesState?: boolean;
}

export function damage(prop: Prop, blow: Blow): DamageResult {
    const wound = decide(prop, blow);
    prop.props.dispatcher.hold(() => show(wound));
    prop.props.finishCall();
    return wound.result;
}

/** All of a blow's gameplay: health, state, loot, and the events, which it queues. It reads no budget. */
export function decide(prop: Prop, blow: Blow): Wound {
    prop.retune();
    const { health } = prop, before = health.state, type = blow.type ?? 'generic', result = unharmed(health.points);
    const amount = blow.amount === Infinity ? health.points : health.weigh(blow.amount, type);
    if (!prop.isStanding) return { prop, blow, result, event: null };
    if (prop.follow()) prop.props.refile(prop);
    if (amount === 0) return { prop, blow, result, event: null };

    if (prop.awaitsProfile) prop.owner.report('it was damaged before its profileAsset had loaded. Preload the asset.');
    if (amount >= health.points) prop.checkMeshes(false);
    health.lose(amount);
    Object.assign(result, { health: health.points, destroyed: health.state === 'destroyed' });
    const point = copy(new Vec3(), blow.point ?? prop.box.position);
    const impulse = copy(new Vec3(), blow.impulse ?? Vec3.ZERO);
    const event = { amount, health: health.points, type, point, impulse, source: blow.source ?? null };
    announce(prop, PROP_EVENTS.damage, event);
    announceState(prop, before);
    if (result.destroyed) {
        announce(prop, PROP_EVENTS.break, result, event);
        dropLoot(prop, drops => fire(prop, PROP_EVENTS.loot, [drops]));
    }
    return { prop, blow, result, event, changesState: health.state !== before };
}

/** All that a blow does to what is seen, heard and simulated. */
export function show(wound: Wound): void {
    const { prop, blow, result, event } = wound, { props } = prop;
    if (!result.destroyed) {
        if (event) props.effects.hit(prop, event, !!blow.point && !blow.leavesNoMark);
        if (wound.changesState) prop.showState();
        if (prop.isStanding && !blow.hasPushed) push(prop, blow);
        return;
    }
    presentBreak(wound);
    prop.body.noteBreak();
    prop.showState();
    props.outsideStep(() => props.world.colliders?.keepAwake(prop.box.addTo(region.clear(), WAKING_MARGIN)));
}

export function reset(prop: Prop): void {
    if (prop.gone) return;
    const { props, health, body, entity, debris } = prop, before = health.state;
    prop.retune();
    prop.debris = null;
    health.restore();
    body.goHome();
    const position = entity.getPosition().clone(), rotation = entity.getRotation().clone();
    prop.showState();
    // What changed while it was broken has not reached its components.
    prop.rebuild();
    props.outsideStep(() => !prop.gone && body.stopAt(position, rotation));
    announceState(prop, before);
    announce(prop, PROP_EVENTS.reset);
    // Last, since the pieces' own listeners may do anything.
    if (debris) props.debris.end(debris);
    props.finishCall();
}

function push(prop: Prop, { impulse, push: velocity, point }: Blow): void {
    const body = prop.body.dynamic;
    if (!body || !(impulse ?? velocity)) return;
    const total = copy(new Vec3(), velocity ?? Vec3.ZERO).mulScalar(body.mass).add(impulse ?? Vec3.ZERO);
    const arm = point && !velocity ? new Vec3().sub2(point, centerOf(body)) : Vec3.ZERO;
    prop.props.outsideStep(() => prop.isStanding && body.applyImpulse(total, arm));
}

function announceState(prop: Prop, before: PropState): void {
    if (prop.health.state !== before) announce(prop, PROP_EVENTS.stateChange, prop.health.state, before);
}

function announce(prop: Prop, name: string, ...args: unknown[]): void {
    prop.props.dispatcher.add(() => fire(prop, name, args));
}

/** On the prop's script, and then on the subsystem, which is also told whose event it is. */
function fire({ owner: { script }, props }: Prop, name: string, args: unknown[]): void {
    fireSafely(script, name, args);
    fireSafely(props.everyone, name, [script, ...args]);
}
