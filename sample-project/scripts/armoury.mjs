import { KEY_R, Script, Vec3 } from 'playcanvas';
import { blast } from './blast.mjs';
import { addButton, listenForClicks } from './page.mjs';
import { Toolbar } from './toolbar.mjs';

const TOOLS = ['Sword', 'Gun', 'Bomb', 'Drop'];
/** Seconds that a swing takes, and the degrees that it goes to each side. */
const SWING_TIME = 0.3;
const SWING_ANGLE = 80;
/** Metres. */
const SWORD_REACH = 1.1;
const BOMB_RADIUS = 4;
const DROP_HEIGHT = 6;

/** Uses the chosen tool where the player clicks or taps. It goes on the camera's entity. */
export class Armoury extends Script {
    static scriptName = 'armoury';

    /**
     * A pivot whose first child is the sword.
     * @attribute
     * @type {import('playcanvas').Entity}
     */
    arm = null;

    /**
     * What the gun fires copies of.
     * @attribute
     * @type {import('playcanvas').Entity}
     */
    bullet = null;

    /**
     * What the drop lets fall a copy of.
     * @attribute
     * @type {import('playcanvas').Entity}
     */
    weight = null;

    swingTime = Infinity;
    heading = 0;
    dropped = [];

    initialize() {
        this.toolbar = new Toolbar(this, TOOLS, 'Bomb');
        addButton(this, 'actions', 'Reset', () => this.resetRoom());
        listenForClicks(this, (start, end) => this.use(start, end));
    }

    update(dt) {
        if (this.app.keyboard.wasPressed(KEY_R)) this.resetRoom();
        this.arm.enabled = this.swingTime < SWING_TIME;
        if (this.arm.enabled) this.turnArm(this.swingTime += dt);
    }

    use(start, end) {
        const hit = this.app.systems.rigidbody.raycastFirst(start, end);
        if (hit) this[`use${this.toolbar.tool}`](hit.point);
    }

    useSword(point) {
        const { arm } = this, away = point.clone().sub(this.entity.getPosition());
        this.heading = Math.atan2(-away.x, -away.z) * 180 / Math.PI;
        away.y = 0;
        arm.setPosition(
            away
                .normalize()
                .mulScalar(-SWORD_REACH)
                .add(point)
                .add(new Vec3(0, point.y < 0.1 ? 0.3 : 0, 0))
        );
        arm.enabled = true;
        this.turnArm(this.swingTime = 0);
        arm.children[0].script.meleeHitSender.beginSwing();
    }

    turnArm(time) {
        this.arm.setEulerAngles(0, this.heading + SWING_ANGLE * (1 - 2 * Math.min(time / SWING_TIME, 1)), 0);
    }

    useGun(point) {
        // From below the eye, so that the shot is seen.
        this.launch(this.bullet, this.entity.up.clone().mulScalar(-0.5).add(this.entity.getPosition())).lookAt(point);
    }

    useBomb(point) {
        blast(this.app, point, { radius: BOMB_RADIUS, speed: 8, damage: 200, depth: 0.5 });
    }

    useDrop(point) {
        this.dropped.push(this.launch(this.weight, new Vec3(point.x, DROP_HEIGHT, point.z)));
        if (this.dropped.length > 8) this.dropped.shift().destroy();
    }

    launch(original, position) {
        const copy = original.clone();
        copy.setPosition(position);
        original.parent.addChild(copy);
        copy.enabled = true;
        return copy;
    }

    resetRoom() {
        for (const weight of this.dropped.splice(0)) weight.destroy();
        for (const prop of this.app.root.findScripts('destructibleComponent')) {
            if (prop.enabled) prop.reset();
        }
    }
}
