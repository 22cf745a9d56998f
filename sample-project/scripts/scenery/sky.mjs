import { Color, EnvLighting, PIXELFORMAT_RGBA8, Script, Texture, Vec3, math } from 'playcanvas';

/** Pixels. A gradient needs few. */
const SIZE = 96;
const ATLAS = { size: 256, numReflectionSamples: 8, numAmbientSamples: 64 };
/** The direction of a point on each face of a cube map. The engine mirrors X. */
const FACES = [
    (u, v) => [-1, -v, -u], (u, v) => [1, -v, u], (u, v) => [-u, 1, v],
    (u, v) => [-u, -1, -v], (u, v) => [-u, -v, 1], (u, v) => [u, -v, -1]
];

/** Paints a sky around the sun, whose entity it goes on, and lights the scene with it. The fog is its horizon. */
export class Sky extends Script {
    static scriptName = 'sky';

    /**
     * The colour overhead.
     * @attribute
     */
    zenith = new Color(0.3, 0.5, 0.85);

    /**
     * The colour just above the horizon.
     * @attribute
     */
    haze = new Color(0.8, 0.88, 0.95);

    /**
     * The light that the ground gives back.
     * @attribute
     */
    ground = new Color(0.5, 0.48, 0.4);

    initialize() {
        const { graphicsDevice, scene } = this.app;
        const skybox = new Texture(graphicsDevice, {
            name: 'Sky', cubemap: true, width: SIZE, height: SIZE, format: PIXELFORMAT_RGBA8,
            levels: [FACES.map(face => this.paint(face))]
        });
        const envAtlas = EnvLighting.generateAtlas(skybox, ATLAS);
        Object.assign(scene, { skybox, envAtlas });
        this.once('destroy', () => {
            scene.skybox = scene.envAtlas = null;
            skybox.destroy();
            envAtlas.destroy();
        });
    }

    paint(face) {
        const pixels = new Uint8Array(SIZE * SIZE * 4), direction = new Vec3(), color = new Color();
        const across = pixel => (pixel + 0.5) / SIZE * 2 - 1;
        for (let i = 0; i < SIZE * SIZE; i++) {
            direction.set(...face(across(i % SIZE), across(Math.floor(i / SIZE)))).normalize();
            const { r, g, b } = this.colorToward(direction, color);
            pixels.set([r * 255, g * 255, b * 255, 255], i * 4);
        }
        return pixels;
    }

    colorToward(direction, out) {
        const { y } = direction, { up: toSun, light } = this.entity;
        out.lerp(this.app.scene.fog.color, this.haze, math.smoothstep(-0.02, 0.07, y));
        out.lerp(out, this.zenith, 1 - (1 - math.smoothstep(0.04, 0.6, y)) ** 2.5);
        out.lerp(out, light.color, Math.max(direction.dot(toSun), 0) ** 10 * 0.8);
        return out.lerp(out, this.ground, math.smoothstep(0.05, 0.3, -y));
    }
}
