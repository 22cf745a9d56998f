// Each class is a group of the inspector, the type of an option, and the home of its defaults.
// The Editor shows the comments as tooltips.
import type { CcdMode, StopAction, StopCondition } from './choices';

/** @interface */
export class AutoStopSettings {
    /** Stops simulating an instance once it has come to rest. */
    enabled = false;

    /**
     * What counts as rest: the physics engine's sleep, which Ammo's piles never reach, or low speed.
     * @type {StopCondition}
     * @visibleif {enabled}
     */
    condition: StopCondition = 'sleepOrVelocity';

    /**
     * What becomes of an instance that has come to rest, or that a safety rule has found lost.
     * @type {StopAction}
     */
    action: StopAction = 'store';

    /**
     * The speed below which an instance is at rest, in metres a second.
     * @range [0, 5]
     * @visibleif {enabled && condition !== 'sleep'}
     */
    linearSpeed = 0.05;

    /**
     * The spin below which an instance is at rest, in degrees a second.
     * @range [0, 360]
     * @visibleif {enabled && condition !== 'sleep'}
     */
    angularSpeedDegrees = 5;

    /**
     * How long the condition must hold, in seconds; 0 means at once.
     * @range [0, 10]
     * @visibleif {enabled}
     */
    minStoppedTime = 0.5;
}

/** @interface */
export class SafetySettings {
    /** Gives auto-stop's action to an instance that falls for too long. */
    limitFallTime = false;

    /**
     * The longest continuous fall, in seconds.
     * @range [0, 60]
     * @visibleif {limitFallTime}
     */
    maxFallTime = 10;

    /** Gives auto-stop's action to an instance that gets too far from the actor. */
    limitDistance = false;

    /**
     * The greatest distance from the actor, in metres.
     * @range [0, 10000]
     * @visibleif {limitDistance}
     */
    maxDistance = 500;

    /** Gives the kill action to an instance that drops below the kill height. */
    limitHeight = false;

    /**
     * The lowest world Y, in metres.
     * @range [-10000, 10000]
     * @visibleif {limitHeight}
     */
    killHeight = -100;

    /**
     * What becomes of an instance below the kill height.
     * @type {StopAction}
     * @visibleif {limitHeight}
     */
    killAction: StopAction = 'remove';
}

/** @interface */
export class LifetimeSettings {
    /** Gives each new instance a timer. */
    enabled = false;

    /**
     * How long an instance lasts, in seconds.
     * @range [0, 600]
     * @visibleif {enabled}
     */
    time = 10;

    /**
     * What becomes of an instance when its time is up.
     * @type {StopAction}
     * @visibleif {enabled}
     */
    action: StopAction = 'remove';

    /**
     * How long an instance takes to shrink away before its timer removes it, in seconds.
     * @range [0, 10]
     * @visibleif {enabled && action === 'remove'}
     */
    shrinkTime = 0;
}

/** @interface */
export class CcdSettings {
    /**
     * When to sweep an instance's path, so that it cannot pass through thin things: never, whenever
     * it moves far for its size, within a range of speeds, or on every step.
     * @type {CcdMode}
     */
    mode: CcdMode = 'auto';

    /**
     * The speed above which the path is swept, in metres a second.
     * @range [0, 200]
     * @visibleif {mode === 'auto'}
     */
    minSpeed = 20;

    /**
     * The speed above which it is no longer swept, in metres a second; 0 means no limit.
     * @range [0, 2000]
     * @visibleif {mode === 'auto'}
     */
    maxSpeed = 0;
}

/** @interface */
export class RubbleSettings {
    /** Stored and frozen instances block whatever comes near them. */
    solid = true;

    /**
     * How hard a hit must be to revive a stored instance, in metres a second: the momentum of the
     * hit for each kilogram of the instance.
     * @range [0, 1000]
     * @visibleif {solid}
     */
    reviveSpeed = 5;
}

/** @interface */
export class EventSettings {
    /** Fires instance:preremove. */
    preRemove = true;

    /** Fires instance:postremove. */
    postRemove = true;

    /** Fires instance:preconvert. */
    preConvert = true;

    /** Fires instance:postconvert. */
    postConvert = true;

    /** Fires instance:presimulationchange. */
    preSimulationChange = true;

    /** Fires instance:postsimulationchange. */
    postSimulationChange = true;

    /** Fires instance:impact. */
    impact = true;

    /**
     * The least impulse that counts as an impact, in newton seconds. Bodies must also meet at 0.5 m/s or more.
     * @range [0, 10000]
     * @visibleif {impact}
     */
    impactThreshold = 0;

    /**
     * The least time between two impacts of one instance, in seconds.
     * @range [0, 10]
     * @visibleif {impact}
     */
    impactInterval = 0.25;

    /**
     * The most impacts that this actor reports in a frame; 0 means no limit.
     * @range [0, 1000]
     * @precision 0
     * @step 1
     * @visibleif {impact}
     */
    maxImpactsPerFrame = 32;
}
