import { StopKind } from '../../layout';

/** What the bodies of a pool, or the parts of a collider, share. It is a copy of a `MaterialRow`. */
@unmanaged
export class Material {
    /** In W, the metres from there at which a body is lost. */
    origin: v128;

    friction: f32;
    rollingFriction: f32;
    restitution: f32;
    /** Newton seconds from which its impacts are reported. */
    impactThreshold: f32;

    /** The rates, for a second, at which its velocities decay. */
    linearDrag: f32;
    angularDrag: f32;
    /** Metres a second of a hit that revives it. */
    reviveSpeed: f32;
    /** 0 if, once stopped, it only holds up what was on it then. */
    isSolid: f32;

    stopKind: f32;
    /** 1 if low speed is not enough for it to stop. */
    needsSleep: f32;
    /** Metres and radians a second, and the seconds for which it must have kept below those or slept. */
    stopSpeed: f32;
    stopSpin: f32;
    stopTime: f32;
    /** Seconds of motion after which those two speeds grow. */
    hurryDelay: f32;

    /** 0 if no limit applies. */
    hasLimits: f32;
    killHeight: f32;
    maxFallTime: f32;

    rank: f32;

    get stops(): bool {
        return this.stopKind !== <f32>StopKind.None;
    }
}
