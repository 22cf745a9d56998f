import { listen } from './page.mjs';

/** Pixels. A press that moves further is a drag of the camera. */
const CLICK_SLOP = 6;

/** Calls `listener(x, y)` for each click or tap on the canvas, until the script is destroyed. */
export function onClick(script, listener) {
    const { canvas } = script.app.graphicsDevice;
    // The press that may yet turn out to be a click. A second finger makes it a pinch.
    let press = null;
    listen(script, canvas, 'pointerdown', event => (press = event.isPrimary && !event.button ? event : null));
    listen(script, canvas, 'pointermove', ({ clientX, clientY }) => {
        if (press && Math.hypot(clientX - press.clientX, clientY - press.clientY) > CLICK_SLOP) press = null;
    });
    listen(script, canvas, 'pointerup', (event) => {
        if (press) listener(event.offsetX, event.offsetY);
        press = null;
    });
}
