// A mesh instance's parameters are uniforms that override its material's, such as a tint in `material_diffuse`.
import { MeshInstance } from 'playcanvas';
import { afterCallByKey } from '../core/method-hooks';

type Data = Parameters<MeshInstance['setParameter']>[1];
type Stored = Map<string, { data: Data }> | Record<string, { data: Data }>;

/** Parameters, and the plugin's mesh instances that are drawn with them. */
export class ParameterSet {
    readonly values = new Map<string, Data>();
    private readonly targets = new Set<MeshInstance>();

    /** The parameters as they are now, whatever becomes of them. */
    static copyOf(source?: MeshInstance): ParameterSet {
        const set = new ParameterSet();
        for (const [name, data] of source ? entriesOf(source) : []) set.set(name, isList(data) ? data.slice() : data);
        return set;
    }

    /** The parameters, now and as the game changes them. A mesh instance is followed only by its latest set. */
    static following(source: MeshInstance): ParameterSet {
        const set = new ParameterSet();
        for (const [name, data] of entriesOf(source)) set.set(name, data);
        afterParameterChange('model', source, (name, data) => set.set(name, data));
        return set;
    }

    /** The same for all sets with equal values. */
    get key(): string {
        if (this.values.size === 0) return '';
        return [...this.values].map(([name, data]) => `${name} ${keyOf(data)}`).sort().join();
    }

    /** With no data, it deletes the parameter. */
    set(name: string, data?: Data): void {
        // A lightmap belongs to the place where the entity stood.
        if (MeshInstance.lightmapParamNames.includes(name)) return;
        if (data === undefined) this.values.delete(name);
        else this.values.set(name, data);
        for (const target of this.targets) {
            if (data === undefined) target.deleteParameter(name);
            else target.setParameter(name, data);
        }
    }

    attach(target: MeshInstance): void {
        this.targets.add(target);
        this.values.forEach((data, name) => target.setParameter(name, data));
    }

    detach(target: MeshInstance): void {
        this.targets.delete(target);
        for (const name of this.values.keys()) target.deleteParameter(name);
    }
}

/** Calls `listener` when a parameter is set, or with no data when it is deleted. See `afterCallByKey`. */
export function afterParameterChange(
    key: string, source: MeshInstance, listener: (name: string, data?: Data) => void
): void {
    afterCallByKey(key, source, 'setParameter', listener);
    afterCallByKey(key, source, 'deleteParameter', listener);
}

export function keyOfParameters(sets: readonly ParameterSet[]): string {
    return sets.map(({ key }) => key).join(';');
}

/** Older engines keep parameters in a record, and newer ones in a map. */
function entriesOf(source: MeshInstance): [string, Data][] {
    const stored = source.getParameters() as Stored;
    return (stored instanceof Map ? [...stored] : Object.entries(stored)).map(([name, { data }]) => [name, data]);
}

function isList(data: unknown): data is number[] {
    return Array.isArray(data) || ArrayBuffer.isView(data);
}

/** A texture or a buffer counts by its id. */
function keyOf(data: unknown): unknown {
    return isList(data) ? Array.from(data, keyOf) : (data as { id?: number } | null)?.id ?? data;
}
