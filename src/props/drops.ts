import type { Entity } from 'playcanvas';
import { Vec3 } from 'playcanvas';
import { copy } from '../core/vector';
import type { LootDrop } from './damage';
import type { Prop } from './prop';
import { instantiate } from './resources';

/** Radians between one item and the next on their spiral. */
const GOLDEN_ANGLE = 2.39996;

/** Rolls a prop's loot now, and queues its making, since a template's scripts are the game's code too. */
export function dropLoot(prop: Prop, onDropped: (drops: LootDrop[]) => void): void {
    const { props, config: { loot, lootRolls, lootSeed }, box: { position, half } } = prop;
    const picks = [...prop.loot.roll(loot, lootRolls, lootSeed)].filter(([{ id, template }]) => id || template);
    if (picks.length === 0) return;
    const middle = copy(new Vec3(), position), radius = Math.min(half.x, half.z) * 0.8;

    props.dispatcher.add(() => {
        const drops = picks.map(([{ id, template }, count]) => ({
            id: id || template!.name,
            count,
            entities: Array.from({ length: template ? count : 0 }, () => instantiate(props.app, template!) ?? []).flat()
        }));
        const entities = drops.flatMap(drop => drop.entities);
        entities.forEach((entity, i) => placeOnSpiral(entity, middle, radius * Math.sqrt(i / entities.length), i));
        props.outsideStep(() => {
            // A listener may have given one a parent of its own by then, or destroyed it.
            for (const entity of entities) {
                if (!entity.parent && props.app.root && !destroyed.has(entity)) props.app.root.addChild(entity);
            }
        });
        onDropped(drops);
    });
}

const destroyed = new WeakSet<Entity>();

/** Items that have bodies must not start inside each other. */
function placeOnSpiral(entity: Entity, { x, y, z }: Vec3, radius: number, index: number): void {
    entity.setPosition(x + radius * Math.cos(index * GOLDEN_ANGLE), y, z + radius * Math.sin(index * GOLDEN_ANGLE));
    entity.once('destroy', () => destroyed.add(entity));
}
