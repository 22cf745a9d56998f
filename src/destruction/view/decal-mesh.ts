import type { GraphNode, Material } from 'playcanvas';
import { Mesh, MeshInstance } from 'playcanvas';
import { toArray } from '../../core/vector';
import type { DecalGeometry } from '../../geometry/decal';
import { setShadows } from '../../render/mesh-instances';
import type { Drawable, Renderer } from '../../render/renderer';

/** The decals on one node, as one mesh that moves with the node. */
export class DecalMesh implements Drawable {
    readonly meshInstances: MeshInstance[];
    queued = false;
    /** Oldest first, in the space of the node. */
    readonly decals: DecalGeometry[];
    private readonly mesh: Mesh;

    constructor(
        private readonly renderer: Renderer, node: GraphNode, material: Material,
        readonly style: { readonly layers: readonly number[] }, first: DecalGeometry
    ) {
        this.mesh = new Mesh(renderer.device);
        this.decals = [first];
        // A mesh instance picks its shader by the vertex streams that its mesh has when the instance is made.
        this.upload();
        const meshInstance = new MeshInstance(this.mesh, material, node);
        this.meshInstances = [setShadows(meshInstance, { castShadows: false, receiveShadows: true })];
        renderer.attach(this);
    }

    /** Adds a decal, and drops the oldest beyond `limit`. All the decals take on `material`. */
    add(decal: DecalGeometry, limit: number, material: Material): void {
        this.meshInstances[0].material = material;
        this.decals.push(decal);
        this.decals.splice(0, this.decals.length - limit);
        this.renderer.queue(this);
    }

    /** Drops the others. Returns whether any are left. */
    keep(test: (decal: DecalGeometry) => boolean): boolean {
        const kept = this.decals.filter(test);
        if (kept.length < this.decals.length) this.renderer.queue(this);
        this.decals.splice(0, Infinity, ...kept);
        return kept.length > 0;
    }

    setShown(isShown: boolean): void {
        if (isShown) this.renderer.attach(this);
        else this.renderer.detach(this);
        this.renderer.queue(this);
    }

    upload(): number {
        const { mesh, decals } = this;
        mesh.clear(true, false);
        mesh.setPositions(decals.flatMap(decal => decal.positions.flatMap(toArray)));
        mesh.setNormals(decals.flatMap(decal => decal.normals.flatMap(toArray)));
        mesh.setUvs(0, decals.flatMap(decal => decal.uvs));
        mesh.update();
        return mesh.vertexBuffer.numBytes;
    }

    destroy(): void {
        this.renderer.detach(this);
        this.meshInstances[0].destroy();
    }
}
