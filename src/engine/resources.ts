import type { AppBase, ContainerResource, Entity, Template } from 'playcanvas';
import { Asset } from 'playcanvas';

/** The resource of an asset, or what code gave in its place. Null while it is loading, or if that has failed. */
export function resourceOf<T>(value: Asset | T | null | undefined): T | null {
    return (value instanceof Asset ? value.resource as T : value) ?? null;
}

/** A new entity, in no scene, from a template, a container or an entity. Null if that has not loaded. */
export function instantiate(app: AppBase, source: Asset | Entity): Entity | null {
    const resource = resourceOf<Entity | Template | ContainerResource>(source);
    if (!resource) return null;
    if ('instantiateRenderEntity' in resource) return resource.instantiateRenderEntity({ app });
    // An entity that serves as a template is usually switched off.
    return 'instantiate' in resource ? resource.instantiate() : Object.assign(resource.clone(), { enabled: true });
}
