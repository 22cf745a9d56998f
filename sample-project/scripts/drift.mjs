import { Script, Vec3 } from 'playcanvas';

/** Carries its entity slowly around the vertical axis through the origin. */
export class Drift extends Script {
    static scriptName = 'drift';

    /**
     * In metres a second.
     * @attribute
     * @range [0, 20]
     */
    speed = 3;

    heading = new Vec3();

    update(dt) {
        const heading = this.heading.cross(Vec3.UP, this.entity.getPosition()).normalize();
        this.entity.translate(heading.mulScalar(this.speed * dt));
    }
}
