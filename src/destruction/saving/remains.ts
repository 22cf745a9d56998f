// What a save needs of the props and actors that the game has removed. Many games destroy a prop's entity as it breaks.
import type { GraphNode } from 'playcanvas';
import { toArray } from '../../core/vector';
import { isBeingDestroyed } from '../../engine/entities';
import type { SavedDebris, SavedProp } from '../../save/format';
import type { Identified, SaveId } from '../../save/ids';
import { hashPlace, identify, keyOf } from '../../save/ids';
import type { BreakableWorld } from '../breakables/breakable-world';
import type { DebrisGroup } from '../breakables/debris';
import type { Prop } from '../hosts/entity/prop';
import type { BreakablePool } from '../hosts/instances/breakable-pool';

/** Where debris came from, if its owner is gone. */
interface Origin extends Pick<SavedDebris, 'scale' | 'parts'> {
    readonly formerOwner: SaveId;
}

/** A grave records a broken prop whose entity is gone. */
const enum Grave { Place, LootSeed, LootDrawn, Stride }
/** For one name. No scene has so many, but a game may make and break props without end. */
const MAX_GRAVES = 10000;

export class Remains {
    readonly orphans = new WeakMap<DebrisGroup, Origin>();
    /** The broken props whose entities are gone, by the root of their scene and by name. NaN stands for none. */
    private readonly graves = new Map<GraphNode, Map<string, number[]>>();

    constructor(private readonly breakables: BreakableWorld) {
        breakables.pluginRoot.onDestroyed(() => this.graves.clear());
    }

    /** Call before the prop is removed. */
    keepProp(prop: Prop): void {
        const { name, place } = identifyProp(prop), { debris, partsAtBreak: parts, entity } = prop;
        if (debris) this.orphans.set(debris, { formerOwner: { name, place }, scale: null, parts });
        const scene = prop.health.state === 'destroyed' && isBeingDestroyed(entity) && this.sceneOf(prop);
        if (!scene) return;
        const graves = this.gravesIn(scene), rows = graves.get(name) ?? [];
        const loot = prop.config.loot.length > 0 ? prop.loot.capture() : null;
        let at = 0;
        while (at < rows.length && !Object.is(rows[at + Grave.Place], place ?? NaN)) at += Grave.Stride;
        rows.splice(at, Grave.Stride, place ?? NaN, loot?.seed ?? NaN, loot?.drawn ?? NaN);
        if (rows.length > MAX_GRAVES * Grave.Stride) rows.splice(0, Grave.Stride);
        graves.set(name, rows);
    }

    keepPool(kind: BreakablePool): void {
        const { name, place } = identifyPool(kind), formerOwner = { name, place };
        for (const group of this.breakables.debris.groups) {
            const scale = kind.debrisScales.get(group);
            if (scale) this.orphans.set(group, { formerOwner, scale: toArray(scale), parts: null });
        }
    }

    /** Each grave as a saved prop that is destroyed. A grave whose id a living prop has taken is left out. */
    listGraves(living: readonly SaveId[]): SavedProp[] {
        const graves = [...this.graves.values()].flatMap(byName => [...byName].flatMap(([name, rows]) =>
            Array.from({ length: rows.length / Grave.Stride }, (_, i) => readGrave(name, rows, i * Grave.Stride))));
        const taken = new Set(graves.length > 0 ? living.map(keyOf) : []);
        return graves.filter(grave => !taken.has(keyOf(grave)));
    }

    /** Null if the prop goes with its scene. The engine has detached one that goes with an ancestor. */
    private sceneOf({ entity, identity: { name: path } }: Prop): GraphNode | null {
        const { root } = this.breakables.app;
        if (entity.parent === root) return root;
        return root.children.find(({ name }) => path.startsWith(`${name}/`)) ?? (entity.parent && root);
    }

    private gravesIn(scene: GraphNode): Map<string, number[]> {
        if (!this.graves.has(scene)) {
            this.graves.set(scene, new Map());
            if (scene.parent) scene.once('destroy', () => this.graves.delete(scene));
        }
        return this.graves.get(scene)!;
    }
}

export function identifyProp(prop: Prop): Identified<Prop> {
    return identify(prop, prop.owner.script, prop.identity.name, prop.startPlace);
}

export function identifyPool(kind: BreakablePool): Identified<BreakablePool> {
    return identify(kind, kind.owner.script, kind.identity.name, hashPlace(kind.entity.getPosition()));
}

function readGrave(name: string, rows: readonly number[], at: number): SavedProp {
    const place = rows[at + Grave.Place], seed = rows[at + Grave.LootSeed], drawn = rows[at + Grave.LootDrawn];
    return {
        name,
        place: Number.isNaN(place) ? null : place,
        isDestroyed: true,
        isReleased: false,
        isSuspect: false,
        health: null,
        loot: Number.isNaN(seed) ? null : { seed, drawn },
        motion: null,
        structure: null,
        goneSupports: null
    };
}
