import { KEY_A, KEY_D, KEY_LEFT, KEY_RIGHT, Script, math } from 'playcanvas';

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

    update(dt) {
        this.time += dt;
        const pace = math.clamp(this.time - this.delay, 0, 1) * dt;
        this.entity.rotate(0, (this.playerSteering() || this.ownSteering()) * TURN_RATE * pace, 0);
        this.entity.translateLocal(0, 0, -this.speed * pace);
    }

    /** 1 is left, and -1 right. */
    playerSteering() {
        const held = (...keys) => Number(keys.some(key => this.app.keyboard.isPressed(key)));
        return held(KEY_LEFT, KEY_A) - held(KEY_RIGHT, KEY_D);
    }

    ownSteering() {
        const position = this.entity.getPosition(), distance = position.length();
        const headsForTheMiddle = this.entity.forward.dot(position) < -0.97 * distance;
        return distance > this.range && !headsForTheMiddle ? 1 : 0;
    }
}
