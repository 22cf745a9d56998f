import { KEY_A, KEY_D, KEY_LEFT, KEY_RIGHT, Script, math } from 'playcanvas';
import { addButton, listen } from './page.mjs';

/** Degrees a second. */
const TURN_RATE = 60;

/** Drives a kinematic body forward. The player steers it; left alone, it turns back at the field's edge. */
export class Plough extends Script {
    static scriptName = 'plough';

    /**
     * Its speed, in metres a second.
     * @attribute
     */
    speed = 5;

    /**
     * How long it gives the field to settle before it sets off, in seconds.
     * @attribute
     */
    delay = 8;

    /**
     * How far from the origin it gets before it turns back, in metres.
     * @attribute
     */
    range = 20;

    time = 0;
    /** From the buttons, which stand in for the keys on a touch screen. */
    buttonSteering = 0;

    initialize() {
        for (const [label, steering] of [['← Left', 1], ['Right →', -1]]) {
            const button = addButton(this, 'actions', label, null);
            button.onpointerdown = () => (this.buttonSteering = steering);
            button.oncontextmenu = event => event.preventDefault();
        }
        for (const type of ['pointerup', 'pointercancel']) listen(this, window, type, () => (this.buttonSteering = 0));
    }

    update(dt) {
        this.time += dt;
        const pace = math.clamp(this.time - this.delay, 0, 1) * dt;
        this.entity.rotate(0, (this.playerSteering() || this.ownSteering()) * TURN_RATE * pace, 0);
        this.entity.translateLocal(0, 0, -this.speed * pace);
    }

    /** 1 is left, and -1 right. */
    playerSteering() {
        const held = (...keys) => Number(keys.some(key => this.app.keyboard.isPressed(key)));
        return held(KEY_LEFT, KEY_A) - held(KEY_RIGHT, KEY_D) || this.buttonSteering;
    }

    ownSteering() {
        const position = this.entity.getPosition(), distance = position.length();
        const headsForTheMiddle = this.entity.forward.dot(position) < -0.97 * distance;
        return distance > this.range && !headsForTheMiddle ? 1 : 0;
    }
}
