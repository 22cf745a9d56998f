import type { Entity, Vec3 } from 'playcanvas';
import type { Handle } from '../../core/handles';
import type { DamageOutcome } from '../../destruction/breakables/breakable';
import type { BreakableWorld } from '../../destruction/breakables/breakable-world';
import type { DamageInput, DamageResult } from '../../destruction/breakables/damage';
import type { RadialDamage } from '../../destruction/breakables/radial-damage';
import type { BoxHit } from '../../destruction/hosts/entity/bare-props';
import type { PropRegistry } from '../../destruction/hosts/entity/prop';
import type { BreakablePools } from '../../destruction/hosts/instances/breakable-pool';
import type { DestructionSaves } from '../../destruction/saving/destruction-saves';
import type { SenderRegistry } from '../../destruction/senders/sender-registry';

/**
 * An app's destruction, as the rest of the subsystem sees it. The functions are members, and not imports, so that
 * a game that uses no destruction does not bundle their code.
 */
export interface DestructionSystem {
    readonly breakables: BreakableWorld;
    readonly props: PropRegistry;
    readonly pools: BreakablePools;
    readonly saves: DestructionSaves;
    readonly senders: SenderRegistry;
    applyRadialDamage(damage: RadialDamage): DamageOutcome[];
    /** These two give null for a handle that is not that of a breakable instance. */
    damageInstance(id: Handle, input: DamageInput): DamageResult | null;
    getInstanceHealth(id: Handle): number | null;
    raycastBareProps(start: Vec3, end: Vec3, accepts: (entity: Entity) => boolean): BoxHit | null;
    destroy(): void;
}
