import { Script, Vec3 } from 'playcanvas';

/** Metres a second. */
const SPEED = 3.5;
const HOP_SPEED = 3.5;
/** Metres from its goal at which it stops. */
const ARRIVAL = 0.2;

/** Walks an upright rigid body straight toward a goal, and hops when rubble holds it up. */
export class Walker extends Script {
    static scriptName = 'walker';

    goal = null;

    initialize() {
        this.home = this.entity.getPosition().clone();
    }

    update() {
        const { rigidbody } = this.entity, { x, y, z } = rigidbody.linearVelocity;
        const way = new Vec3().sub2(this.goal ?? this.entity.getPosition(), this.entity.getPosition());
        way.y = 0;
        if (way.length() < ARRIVAL) this.goal = null;
        const velocity = way.normalize().mulScalar(this.goal ? SPEED : 0);
        const isStuck = this.goal && Math.hypot(x, z) < SPEED / 4 && this.isOnGround();
        rigidbody.linearVelocity = velocity.set(velocity.x, isStuck && this.wasWalking ? HOP_SPEED : y, velocity.z);
        this.wasWalking = !!this.goal;
    }

    isOnGround() {
        const middle = this.entity.getPosition(), feet = middle.clone();
        feet.y -= this.entity.collision.height / 2 + 0.3;
        return this.entity.rigidbody.linearVelocity.y < 0.5 && !!this.app.systems.rigidbody.raycastFirst(middle, feet);
    }

    goHome() {
        this.goal = null;
        this.entity.rigidbody.teleport(this.home);
    }
}
