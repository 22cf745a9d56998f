import { Script } from 'playcanvas';

/** Puts a copy of this entity's first child, which is disabled, at each of a list of places. */
export class Copies extends Script {
    static scriptName = 'copies';

    /**
     * X, Y and Z in metres, and the turn about Y in degrees.
     * @attribute
     * @type {import('playcanvas').Vec4[]}
     */
    places = [];

    initialize() {
        const [original] = this.entity.children;
        for (const { x, y, z, w } of this.places) {
            const copy = original.clone();
            copy.setLocalPosition(x, y, z);
            copy.setLocalEulerAngles(0, w, 0);
            this.entity.addChild(copy);
            copy.enabled = true;
        }
    }
}
