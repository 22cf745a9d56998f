import { BoundingBox, SEMANTIC_POSITION, TYPE_INT16, TYPE_INT8, TYPE_UINT16, TYPE_UINT8, Vec3 } from 'playcanvas';

/** What a normalized number of each type is divided by. */
const RANGES = { [TYPE_INT8]: 127, [TYPE_UINT8]: 255, [TYPE_INT16]: 32767, [TYPE_UINT16]: 65535 };

/** Every vertex of an entity's meshes in world space, by the engine's own readers rather than the plugin's. */
export function worldVertices(entity) {
    return entity.findComponents('render').flatMap(render => render.meshInstances).flatMap(({ mesh, node }) => {
        const element = mesh.vertexBuffer.format.elements.find(({ name }) => name === SEMANTIC_POSITION);
        const range = element.normalize ? RANGES[element.dataType] : 1;
        const numbers = [], count = mesh.getPositions(numbers);
        return Array.from({ length: count }, (_, i) => {
            // On WebGPU the engine pads three small numbers to four.
            const at = i * element.numComponents, vertex = new Vec3(numbers.slice(at, at + 3)).divScalar(range);
            return node.getWorldTransform().transformPoint(vertex);
        });
    });
}

export function boundsOf(entity) {
    const bounds = new BoundingBox();
    bounds.compute(worldVertices(entity).flatMap(vertex => vertex.toArray()));
    return bounds;
}
