import { Color, MeshInstance, Script, math } from 'playcanvas';
import { visitor } from './model-drop.mjs';

/** What all the copies of a model may come to. */
const TRIANGLE_BUDGET = 1500000;

/** Puts the visitor's model, if there is one, in place of this entity's. It must be the entity's first script. */
export class ModelSlot extends Script {
    static scriptName = 'modelSlot';

    /**
     * The model's longest side, in metres.
     * @attribute
     */
    size = 1;

    /**
     * The most copies to rain or fly. A model of many triangles gets fewer.
     * @attribute
     * @precision 0
     */
    maxCount = 2000;

    initialize() {
        const { model } = visitor, { entity } = this;
        if (!model) return;
        entity.removeComponent('render');
        entity.addComponent('render', {
            meshInstances: model.parts.map(({ mesh, material }) => new MeshInstance(mesh, material))
        });

        const count = math.clamp(Math.floor(TRIANGLE_BUDGET / model.triangles), 1, this.maxCount);
        // Where they are few, they are larger, or they would be lost in the scene.
        const size = this.size * Math.min(Math.cbrt(this.maxCount / count), 3);
        const { instancedPhysicsActor, shower, flockManager, destructibleComponent } = entity.script;
        if (shower) {
            entity.setLocalScale(size, size, size);
            Object.assign(instancedPhysicsActor, { shape: 'convexHull', maxHullVertices: 20, angularDamping: 0.5 });
            Object.assign(shower, { count, rate: count / 8, radius: shower.radius * 0.75, colors: [Color.WHITE] });
        } else if (flockManager) {
            // A glTF model faces +Z.
            Object.assign(flockManager, {
                count, size, perceptionRadius: size * 3.5, forwardAxis: '+z', beatStyle: 'none'
            });
        } else {
            entity.setLocalScale(this.size, this.size, this.size);
            Object.assign(destructibleComponent, { profile: 'inspector', maxHealth: 40, pieces: 20 });
        }
    }
}
