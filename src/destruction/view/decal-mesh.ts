import type { GraphNode, Material } from 'playcanvas';
import { Mesh, MeshInstance } from 'playcanvas';
import type { Vector } from '../../core/vector';
import type { DecalGeometry } from '../../geometry/decal';
import { setShadows } from '../../render/mesh-instances';
import type { Drawable, Renderer } from '../../render/renderer';

/** The marks on one prop, as one mesh that moves with it. */
export class Decals implements Drawable {
    readonly meshInstances: MeshInstance[];
    queued = false;
    /** Oldest first, in the space of the node. */
    readonly marks: DecalGeometry[];
    private readonly mesh: Mesh;

    constructor(
        private readonly renderer: Renderer, node: GraphNode, material: Material,
        readonly style: { readonly layers: readonly number[] }, first: DecalGeometry
    ) {
        this.mesh = new Mesh(renderer.device);
        this.marks = [first];
        // A mesh instance picks its shader by the streams that its mesh has at the start.
        this.upload();
        const meshInstance = new MeshInstance(this.mesh, material, node);
        this.meshInstances = [setShadows(meshInstance, { castShadows: false, receiveShadows: true })];
        renderer.attach(this);
    }

    add(mark: DecalGeometry, limit: number, material: Material): void {
        this.meshInstances[0].material = material;
        this.marks.splice(0, this.marks.push(mark) - limit);
        this.renderer.queue(this);
    }

    setShown(shown: boolean): void {
        if (shown) this.renderer.attach(this);
        else this.renderer.detach(this);
        this.renderer.queue(this);
    }

    upload(): number {
        const { mesh, marks } = this;
        const flatten = (list: Vector[]): number[] => list.flatMap(({ x, y, z }) => [x, y, z]);
        mesh.clear(true, false);
        mesh.setPositions(marks.flatMap(mark => flatten(mark.positions)));
        mesh.setNormals(marks.flatMap(mark => flatten(mark.normals)));
        mesh.setUvs(0, marks.flatMap(mark => mark.uvs));
        mesh.update();
        return mesh.vertexBuffer.numBytes;
    }

    destroy(): void {
        this.renderer.detach(this);
        this.meshInstances[0].destroy();
    }
}
