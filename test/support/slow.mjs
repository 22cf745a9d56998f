/**
 * Tags the title of a test or a suite that takes many seconds. `npm test` leaves out what is tagged,
 * and `npm run test:slow` runs it. Each feature keeps some tests that are not tagged.
 */
export const slow = (title, isSlow = true) => (isSlow ? `${title} @slow` : title);
