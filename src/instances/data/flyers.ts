/** The record of a flyer's current arc. Times are the world's; `Reached` is that of the pose in the table. */
export const enum ArcField {
    Origin = 0, Velocity = 3, Acceleration = 6, Normal = 9,
    Start = 12, End = 13, Reached = 14, Next = 15, Bounces = 16, Hops = 17, HitsInstance = 18, Stride = 19
}

/** What comes at the end of an arc. */
export const enum ArcEnd { Launch, NextArc, Impact, Rest }
