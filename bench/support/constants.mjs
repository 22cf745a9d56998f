/** Seconds in a frame. */
export const DT = 1 / 60;

/** Frames in a scene. */
export const FRAMES = 600;

/** The first frames of a scene, in which its bodies are awake and a game would drop frames. */
export const AWAKE_FRAMES = 120;

export const MASS = 1;
export const FRICTION = 0.5;

/** The engine's default, in m/s², which the other runners copy. */
export const GRAVITY = -9.81;

/** The floor is a box 2 m thick whose top is at y = 0. */
export const FLOOR_HALF_SIZE = 300;
