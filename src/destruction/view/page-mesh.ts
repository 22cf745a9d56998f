import { BUFFER_DYNAMIC, INDEXFORMAT_UINT32, IndexBuffer, Mesh, PRIMITIVE_TRIANGLES } from 'playcanvas';
import { retainMesh } from '../../engine/retain-mesh';
import type { JoinedSurfaces } from './piece-meshes';

/**
 * One draw of a page. It shares the vertices of all the pieces, and lists the triangles of only those that the page's
 * copies have. A break uses few of a model's fine pieces.
 */
export class PageMesh {
    readonly mesh: Mesh;
    private readonly indices: Uint32Array;
    private count = 0;

    constructor(private readonly source: JoinedSurfaces) {
        const { vertexBuffer, surfaces } = source, { device } = vertexBuffer;
        const indices = this.indices = new Uint32Array(surfaces.reduce((sum, each) => sum + each.indices.length, 0));
        const mesh = this.mesh = new Mesh(device);
        mesh.vertexBuffer = vertexBuffer;
        mesh.indexBuffer[0] =
            new IndexBuffer(device, INDEXFORMAT_UINT32, indices.length, BUFFER_DYNAMIC, indices.buffer);
        Object.assign(mesh.primitive[0], { type: PRIMITIVE_TRIANGLES, base: 0, count: 3, indexed: true });
        retainMesh(mesh);
    }

    /** Lists the triangles of `pieces`, from the one at `first` on. Those before it are listed already. */
    list(pieces: readonly number[], first: number): void {
        if (first === 0) this.count = 0;
        for (const { indices, starts } of this.source.surfaces) {
            for (let i = first; i < pieces.length; i++) {
                const run = indices.subarray(starts[pieces[i]], starts[pieces[i] + 1]);
                this.indices.set(run, this.count);
                this.count += run.length;
            }
        }
        // WebGPU warns of an empty draw. A piece that no copy has is drawn at no size.
        this.mesh.primitive[0].count = Math.max(this.count, 3);
        this.mesh.indexBuffer[0].unlock();
    }

    destroy(): void {
        this.mesh.indexBuffer[0].destroy();
    }
}
