import { BoundingBox, SEMANTIC_POSITION, TYPE_INT16, TYPE_INT8, TYPE_UINT16, TYPE_UINT8, Vec3 } from 'playcanvas';

/** What a normalized number of each type is divided by. */
const RANGES = { [TYPE_INT8]: 127, [TYPE_UINT8]: 255, [TYPE_INT16]: 32767, [TYPE_UINT16]: 65535 };

/** Every vertex of an entity's meshes in world space, by the engine's own readers rather than the plugin's. */
export function worldVertices(entity) {
    return entity.findComponents('render').flatMap(render => render.meshInstances).flatMap(({ mesh, node }) => {
        const { normalize, dataType } = mesh.vertexBuffer.format.elements.find(e => e.name === SEMANTIC_POSITION);
        const numbers = [], count = mesh.getPositions(numbers);
        return Array.from({ length: count }, (_, i) => {
            const vertex = new Vec3(numbers.slice(i * 3, i * 3 + 3)).divScalar(normalize ? RANGES[dataType] : 1);
            return node.getWorldTransform().transformPoint(vertex);
        });
    });
}

export function boundsOf(entity) {
    const bounds = new BoundingBox();
    bounds.compute(worldVertices(entity).flatMap(vertex => vertex.toArray()));
    return bounds;
}
