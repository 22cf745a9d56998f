import type { Entity } from 'playcanvas';
import { Asset, Vec3 } from 'playcanvas';
import { copy } from '../../core/vector';
import { instantiate } from '../../engine/resources';
import type { Solid } from '../../geometry/solid';
import type { Breakable } from '../breakables/breakable';
import type { BreakableWorld } from '../breakables/breakable-world';
import { BREAKABLE_EVENTS } from '../breakables/damage';
import { runOutsideStep } from '../breakables/deferred';
import type { LootPick } from '../breakables/loot';
import type { LootEntry } from '../profiles/config';

/** An entry of the argument of `loot`. */
export interface LootDrop {
    id: string;
    count: number;
    /** One for each, if the entry has a template. */
    entities: Entity[];
}

type EntryPick = LootPick<Partial<LootEntry>>;

/** Radians between one item and the next on the spiral that they are placed on. */
const GOLDEN_ANGLE = 2.39996;
/** The spiral's radius, as a fraction of the half width of the breakable's box. */
const SPIRAL_RADIUS = 0.8;

/**
 * Instantiates the picked templates where a breakable stood, and fires its `loot` event. Both are queued on the
 * dispatcher, since a template's scripts are the game's code just as listeners are.
 */
export function dropLoot(breakables: BreakableWorld, breakable: Breakable, picks: EntryPick[]): void {
    const itemCount = picks.reduce((sum, [{ template }, count]) => sum + (template ? count : 0), 0);
    const nextPosition = spiralWithin(breakable.box, itemCount);
    breakables.dispatcher.add(() => {
        const drops = picks.map(pick => createDrop(breakables, pick, nextPosition));
        breakable.host.fire(breakable, BREAKABLE_EVENTS.loot, [drops]);
    });
}

/** Returns a source of `count` evenly spread positions, so that items with bodies do not start inside each other. */
function spiralWithin({ position, half }: Solid, count: number): () => Vec3 {
    const center = copy(new Vec3(), position);
    const radius = Math.min(half.x, half.z) * SPIRAL_RADIUS;
    let index = 0;
    return () => {
        const distance = radius * Math.sqrt(index / count);
        const angle = index * GOLDEN_ANGLE;
        index++;
        return new Vec3(distance * Math.cos(angle), 0, distance * Math.sin(angle)).add(center);
    };
}

/** If the template is still loading, the drop gets its entities when the template arrives. */
function createDrop(breakables: BreakableWorld, [entry, count]: EntryPick, nextPosition: () => Vec3): LootDrop {
    const { id, template } = entry;
    const drop: LootDrop = { id: id || template!.name, count, entities: [] };
    if (!template) return drop;
    const addItems = (): void => {
        for (let n = 0; n < count && !breakables.isDestroyed; n++) addItem(breakables, drop, template, nextPosition());
    };
    if (template instanceof Asset) template.ready(addItems);
    else addItems();
    return drop;
}

function addItem(breakables: BreakableWorld, drop: LootDrop, template: Asset | Entity, position: Vec3): void {
    const { app } = breakables;
    const entity = instantiate(app, template);
    if (!entity) return;
    let isDestroyed = false;
    entity.setPosition(position);
    entity.once('destroy', () => {
        isDestroyed = true;
    });
    drop.entities.push(entity);
    runOutsideStep(breakables, () => {
        // By the end of the step, a listener may have destroyed the entity or given it a parent.
        if (!isDestroyed && !entity.parent) app.root?.addChild(entity);
    });
}
