import { KEY_R, Script, Vec3 } from 'playcanvas';
import { blast } from './blast.mjs';
import { InstancedPhysicsSubsystem } from './instanced-physics.mjs';
import { addButton, listenForClicks } from './page.mjs';
import { Toolbar } from './toolbar.mjs';

const TOOLS = ['Fire', 'Walk'];
/** Metres a second, on average over a shot's flight. */
const BALL_SPEED = 22;
const SHELL = { radius: 1.1, speed: 7, damage: 700, depth: 0 };

/** Fires the cannon at where the player clicks or taps, or sends the walker there. It goes on the camera's entity. */
export class Siege extends Script {
    static scriptName = 'siege';

    /**
     * It is turned to face each shot.
     * @attribute
     * @type {import('playcanvas').Entity}
     */
    cannon = null;

    /**
     * What the cannon fires copies of.
     * @attribute
     * @type {import('playcanvas').Entity}
     */
    ball = null;

    /**
     * The entity that has the walker script.
     * @attribute
     * @type {import('playcanvas').Entity}
     */
    walker = null;

    initialize() {
        const sim = this.sim = InstancedPhysicsSubsystem.get(this.app);
        this.toolbar = new Toolbar(this, TOOLS, 'Fire');
        const bonds = addButton(this, 'actions', 'Bonds', () => {
            bonds.ariaCurrent = sim.showStructures = !sim.showStructures;
        });
        addButton(this, 'actions', 'Reset', () => this.rebuild());
        listenForClicks(this, (start, end) => this.use(start, end));
        this.on('destroy', () => (sim.showStructures = false));
    }

    update() {
        if (this.app.keyboard.wasPressed(KEY_R)) this.rebuild();
    }

    use(start, end) {
        const hit = this.sim.raycastFirst(start, end, { source: this.walker });
        if (hit && this.toolbar.tool === 'Fire') this.fireAt(hit.point);
        else if (hit) this.walker.script.walker.goal = hit.point;
    }

    fireAt(target) {
        const { cannon } = this, muzzle = cannon.getPosition(), path = new Vec3().sub2(target, muzzle);
        const seconds = path.length() / BALL_SPEED;
        const velocity = path.divScalar(seconds).addScaled(this.app.systems.rigidbody.gravity, -seconds / 2);
        cannon.lookAt(velocity.clone().add(muzzle));

        const ball = this.ball.clone();
        ball.setPosition(muzzle);
        this.ball.parent.addChild(ball);
        ball.enabled = true;
        ball.script.projectileHitSender.on('hit', (entity, point) => {
            // From just short of the wall, so that the pieces fly on through it.
            blast(this.app, point.addScaled(velocity, -0.1 / BALL_SPEED), SHELL);
        });
        ball.script.projectileHitSender.launch(velocity);
    }

    rebuild() {
        for (const prop of this.app.root.findScripts('destructibleComponent')) prop.reset();
        this.walker.script.walker.goHome();
    }
}
