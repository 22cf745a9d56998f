import type { GraphicsDevice } from 'playcanvas';
import { ADDRESS_CLAMP_TO_EDGE, BLEND_NORMAL, Color, PIXELFORMAT_RGBA8, StandardMaterial, Texture } from 'playcanvas';
import { hashToUnit } from '../../core/random';
import { clamp } from '../../core/vector';

const TEXTURE_SIZE = 64;
const CRACKS = 9;

/** The built-in decal: a dent, with cracks that run out from it. */
export class CrackMaterial {
    readonly material = new StandardMaterial();
    private readonly texture: Texture;

    constructor(device: GraphicsDevice) {
        const pixels = Uint8Array.from({ length: TEXTURE_SIZE ** 2 * 4 }, (_, i) => 255 * opacityAt(i >> 2));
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

/** The opacity of a pixel, from 0 to 1. The texture is a disc with one sector for each crack. */
function opacityAt(pixel: number): number {
    const x = (pixel % TEXTURE_SIZE + 0.5) * 2 / TEXTURE_SIZE - 1;
    const y = (Math.floor(pixel / TEXTURE_SIZE) + 0.5) * 2 / TEXTURE_SIZE - 1;
    const radius = Math.hypot(x, y);
    // Angles are measured in sectors.
    const angle = (Math.atan2(y, x) / Math.PI / 2 + 0.5) * CRACKS;
    const sector = Math.floor(angle);

    const crackAngle = 0.3 + 0.4 * hashToUnit(sector, 0) + 0.08 * Math.sin(radius * 14 + sector * 5);
    const crackLength = 0.55 + 0.4 * hashToUnit(sector, 1);
    const crackWidth = 0.07 * (1 - radius / crackLength);
    const distanceToCrack = Math.abs(angle - sector - crackAngle) * radius * Math.PI * 2 / CRACKS;

    const crack = (crackWidth - distanceToCrack) * 30;
    const dent = (0.24 - radius) * 12;
    const halo = (0.5 - radius) * 0.8;
    return clamp(Math.max(crack, dent, halo), 0, 0.85);
}
