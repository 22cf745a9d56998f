import { Vec3 } from 'playcanvas';
import { ZERO } from '../../core/vector';
import { Pool } from '../../instances/data/pool';
import type { Breakup } from '../assets/breakable-assets';
import { centerOf } from '../hosts/entity/intact-body';
import type { Prop } from '../hosts/entity/prop';
import type { Blow, DamageEvent, DamageResult } from './damage';
import { DebrisGroup } from './debris';
import type { Motion } from './shatter';
import { debrisSettings, shatter } from './shatter';

interface Break {
    readonly prop: Prop;
    readonly blow: Blow;
    readonly result: DamageResult;
    readonly event: DamageEvent | null;
}

/** Shows as much of a break as the budgets allow, and says in its result how much that was. */
export function presentBreak({ prop, blow, result, event }: Break): void {
    const { ledger, effects } = prop.props;
    if (prop.config.mode !== 'none' && !ledger.admit('events')) {
        result.suppressedByBudget = true;
        return;
    }
    const breakup = choose(prop, result);
    const push = breakup ? throwPieces(prop, breakup, blow, event!) : blow.push ?? ZERO;
    effects.break(prop, push);
}

function choose(
    { config, kit: { fracture, scatter }, props: { ledger, debris } }: Prop, result: DamageResult
): Breakup | null {
    const canScatter = !!scatter?.set.value.pieces;
    if (config.mode === 'fracture') {
        const isReady = !!fracture?.set.value.pieces;
        if (isReady && debris.hasRoomForFracture) {
            ledger.count('fracturesAdmitted');
            result.presentation = 'fracture';
            return fracture;
        }
        if (isReady) ledger.count('fracturesDenied');
        if (canScatter) ledger.count(isReady ? 'budgetFallbacks' : 'unpreparedFallbacks');
        result.usedFallback = canScatter;
        result.suppressedByBudget = isReady && !canScatter;
    }
    if (canScatter) result.presentation = 'scatter';
    return canScatter ? scatter : null;
}

/** Returns the velocity that the blow gave them. */
function throwPieces(prop: Prop, breakup: Breakup, blow: Blow, { point, impulse }: DamageEvent): Vec3 {
    const { props, config, placement, body: { dynamic } } = prop, { world } = props;
    const set = props.library.retain(breakup.set);
    const pieces = set.value.pieces!;
    const look = set.value.lookFor(breakup.style());
    const volume = pieces.volume * placement.volumeFactor;
    const mass = dynamic?.mass || config.mass || config.density * volume;

    const pool = new Pool(debrisSettings(config, mass / volume, placement.position.y), props.host.entity, null);
    const sink = pool.sink = look.open(pool.members), isFracture = breakup === prop.kit.fracture;
    pool.pieces = pieces.shapes;
    props.debris.add(prop.debris = new DebrisGroup(props.debris, pool, isFracture, config.persistent, () => {
        look.close(sink);
        set.release();
    }));

    const push = impulse.clone().divScalar(mass).add(blow.push ?? Vec3.ZERO);
    // Chunks stand apart, and would only drop without a little more.
    const burstSpeed = isFracture ? config.burstSpeed : Math.max(config.burstSpeed, 1.5);
    shatter(world, pool, pieces, placement, { ...motionOf(prop), point, push }, burstSpeed, prop.serial);
    return push;
}

function motionOf({ body: { carrier }, props: { world } }: Prop): Omit<Motion, 'point' | 'push'> {
    if (carrier?.type === 'dynamic') {
        return { linear: carrier.linearVelocity, angular: carrier.angularVelocity, about: centerOf(carrier) };
    }
    const mover = carrier && world.colliders?.movers.find(each => each.entity === carrier.entity);
    return { linear: mover?.velocity ?? ZERO, angular: mover?.spin ?? ZERO, about: mover?.solid.position ?? ZERO };
}
