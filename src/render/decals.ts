import type { GraphNode, GraphicsDevice, Material } from 'playcanvas';
import {
    ADDRESS_CLAMP_TO_EDGE, BLEND_NORMAL, Color, Mesh, MeshInstance, PIXELFORMAT_RGBA8, StandardMaterial, Texture
} from 'playcanvas';
import { hashToUnit } from '../core/random';
import type { Vector } from '../core/vector';
import { clamp } from '../core/vector';
import type { DecalGeometry } from '../geometry/decal';
import { setShadows } from './batch';
import type { Drawable, Renderer } from './renderer';

const TEXTURE_SIZE = 64;
const CRACKS = 9;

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

/** The built-in decal: a dent, with cracks that run out from it. */
export class CrackMaterial {
    readonly material = new StandardMaterial();
    private readonly texture: Texture;

    constructor(device: GraphicsDevice) {
        const pixels = Uint8Array.from({ length: TEXTURE_SIZE ** 2 * 4 }, (_, i) => 255 * crackAt(i >> 2));
        this.texture = new Texture(device, {
            name: 'Crack', width: TEXTURE_SIZE, height: TEXTURE_SIZE, format: PIXELFORMAT_RGBA8, levels: [pixels],
            addressU: ADDRESS_CLAMP_TO_EDGE, addressV: ADDRESS_CLAMP_TO_EDGE
        });
        Object.assign(this.material, {
            name: 'Crack', diffuse: new Color(0.12, 0.1, 0.09), opacityMap: this.texture, blendType: BLEND_NORMAL,
            depthWrite: false, depthBias: -1, slopeDepthBias: -1
        });
        this.material.update();
    }

    destroy(): void {
        this.material.destroy();
        this.texture.destroy();
    }
}

function crackAt(pixel: number): number {
    const x = (pixel % TEXTURE_SIZE + 0.5) * 2 / TEXTURE_SIZE - 1;
    const y = (Math.floor(pixel / TEXTURE_SIZE) + 0.5) * 2 / TEXTURE_SIZE - 1;
    const radius = Math.hypot(x, y), turn = (Math.atan2(y, x) / Math.PI / 2 + 0.5) * CRACKS, crack = Math.floor(turn);
    const middle = 0.3 + 0.4 * hashToUnit(crack, 0) + 0.08 * Math.sin(radius * 14 + crack * 5);
    const width = 0.07 * (1 - radius / (0.55 + 0.4 * hashToUnit(crack, 1)));
    const line = (width - Math.abs(turn - crack - middle) * radius * Math.PI * 2 / CRACKS) * 30;
    return clamp(Math.max(line, (0.24 - radius) * 12, (0.5 - radius) * 0.8), 0, 0.85);
}
