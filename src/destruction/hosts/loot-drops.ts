import type { Entity } from 'playcanvas';
import { Asset, Vec3 } from 'playcanvas';
import { copy } from '../../core/vector';
import type { LootDrop } from '../breakables/damage';
import type { Prop } from './entity/prop';
import type { Props } from '../breakables/props';
import { instantiate } from '../../engine/resources';

/** Radians between one item and the next on their spiral. */
const GOLDEN_ANGLE = 2.39996;

/** Rolls a prop's loot now, and queues its making, since a template's scripts are the game's code too. */
export function dropLoot(prop: Prop, onDropped: (drops: LootDrop[]) => void): void {
    const { props, config: { loot, lootRolls, lootSeed }, box: { position, half } } = prop;
    const picks = [...prop.loot.roll(loot, lootRolls, lootSeed)].filter(([{ id, template }]) => id || template);
    if (picks.length === 0) return;
    const middle = copy(new Vec3(), position), radius = Math.min(half.x, half.z) * 0.8;
    const total = picks.reduce((sum, [{ template }, count]) => sum + (template ? count : 0), 0);
    let placed = 0;
    // Items that have bodies must not start inside each other.
    const nextPlace = (): Vec3 => {
        const reach = radius * Math.sqrt(placed / total), angle = placed++ * GOLDEN_ANGLE;
        return new Vec3(reach * Math.cos(angle), 0, reach * Math.sin(angle)).add(middle);
    };

    props.dispatcher.add(() => onDropped(picks.map(([{ id, template }, count]) => {
        const drop: LootDrop = { id: id || template!.name, count, entities: [] };
        const make = (): void => {
            for (let n = 0; n < count && template && !props.destroyed; n++) addItem(props, template, nextPlace(), drop);
        };
        if (template instanceof Asset) template.ready(make);
        else make();
        return drop;
    })));
}

function addItem(props: Props, template: Asset | Entity, position: Vec3, { entities }: LootDrop): void {
    const entity = instantiate(props.app, template);
    if (!entity) return;
    let isWanted = true;
    entity.setPosition(position);
    entity.once('destroy', () => (isWanted = false));
    entities.push(entity);
    // A listener may have given it a parent of its own by then, or destroyed it.
    props.outsideStep(() => isWanted && !entity.parent && props.app.root?.addChild(entity));
}
