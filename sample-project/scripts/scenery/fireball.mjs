import { Color, Script, Vec3 } from 'playcanvas';
import { colorAlong } from '../colors.mjs';
import { listenToApp } from '../page.mjs';
import { randomVector, seededRandom } from '../random.mjs';
import { Facets, addDrawn } from './facets.mjs';

const PUFFS = 30;
/** Seconds. */
const DURATION = 1.8;
/** A puff's glow as it cools. */
const GLOW = [[2, 1.8, 0.7], [1.3, 0.75, 0.04], [1, 0.24, 0], [0.25, 0.02, 0], [0, 0, 0], [0, 0, 0]]
    .map(rgb => new Color(rgb));

/** Shows each blast as a flash of this entity's light, and a ball of fire that cools into smoke. */
export class Fireball extends Script {
    static scriptName = 'fireball';

    /**
     * For the smoke. Its emissive colour is replaced.
     * @attribute
     * @type {import('playcanvas').Asset}
     * @resource material
     */
    material = null;

    age = Infinity;

    initialize() {
        const facets = new Facets(), random = seededRandom(3);
        facets.ball(Vec3.ZERO, 1, 1, 0, [1, 1, 1]);
        const mesh = facets.toMesh(this.app.graphicsDevice);
        this.puffs = Array.from({ length: PUFFS }, () => {
            const entity = addDrawn(this.entity, 'Puff', mesh, this.material.resource, { castShadows: false });
            const path = new Vec3(randomVector(random, 1)).normalize().mulScalar(0.3 + random() * 0.7);
            path.y = Math.abs(path.y);
            entity.setLocalEulerAngles(...randomVector(random, 180));
            return { entity, path, size: 0.5 - path.length() * 0.32, pace: 1 + path.length() ** 2 * 1.3 };
        });
        listenToApp(this, 'blast', this.ignite);
        this.show();
    }

    ignite({ point, radius }) {
        const size = Math.min(radius / 4, 2.6);
        this.entity.setPosition(point.x, point.y + size * 0.2, point.z);
        this.entity.setLocalScale(size, size, size);
        this.entity.light.range = size * 7;
        this.age = 0;
    }

    update(dt) {
        if (this.age > 1) return;
        this.age += dt / DURATION;
        this.show();
    }

    show() {
        const { age, entity: { light } } = this;
        light.enabled = age < 1;
        light.intensity = 5 * Math.max(1 - age, 0) ** 5;
        for (const { entity, path, size, pace } of this.puffs) {
            const life = age * pace;
            entity.enabled = life < 1;
            if (!entity.enabled) continue;
            const spread = 1 - (1 - life) ** 6, scale = size * spread * (1 - life ** 3);
            entity.setLocalPosition(path.x * spread, path.y * spread + age, path.z * spread);
            entity.setLocalScale(scale, scale, scale);
            entity.render.meshInstances[0].setParameter('material_emissive', colorAlong(GLOW, life).slice(0, 3));
        }
    }
}
