// What every backend makes of a contact. The solver's own source imports this too.

/** A contact is from above, or from below, if its normal has this much of a vertical part. */
export const FROM_ABOVE = 0.7;

/** Nothing real is perfectly round. The least rolling resistance is a share of the radius, up to some metres. */
export const FLATNESS_SHARE = 0.05;
export const MAX_FLATNESS = 0.002;
