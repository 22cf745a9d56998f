/** What has become of a body in a solver. The solver's own source imports this too. */
export const enum Fate {
    Woke, Slept,
    /** It has met its pool's condition for auto-stop, and has become static. */
    Stopped,
    /** A stored instance has become dynamic, for one reason or the other. */
    Struck, Unsupported,
    /** An instance that is simulated elsewhere has lost a support. */
    Undermined,
    /** Its pivot may be past the kill height or the greatest distance. */
    NearLimit,
    FellTooLong,
    /** The solver no longer needs the body that stood in for an instance. */
    Dropped
}
