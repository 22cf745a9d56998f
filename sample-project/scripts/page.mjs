/** Pixels. A press that moves further is a drag of the camera. */
const CLICK_SLOP = 6;

/** Listens to a DOM event until the script is destroyed, as it is by a change of scene. */
export function listen(script, target, type, listener) {
    target.addEventListener(type, listener, { passive: false });
    script.once('destroy', () => target.removeEventListener(type, listener));
}

/** Adds an element to the page until the script is destroyed. */
export function addElement(script, parent, tag, properties = {}) {
    const element = parent.appendChild(Object.assign(document.createElement(tag), properties));
    script.once('destroy', () => element.remove());
    return element;
}

/** Calls `listener(start, end)` with the ray under each click or tap. The script must be on the camera's entity. */
export function listenForClicks(script, listener) {
    const { app: { graphicsDevice: { canvas } }, entity } = script;
    /** The press that may yet turn out to be a click. */
    let press = null;
    // A second finger makes it a pinch.
    listen(script, canvas, 'pointerdown', event => (press = event.isPrimary && !event.button ? event : null));
    listen(script, canvas, 'pointermove', ({ clientX, clientY }) => {
        if (press && Math.hypot(clientX - press.clientX, clientY - press.clientY) > CLICK_SLOP) press = null;
    });
    listen(script, canvas, 'pointerup', ({ offsetX, offsetY }) => {
        if (press) listener(entity.getPosition(), entity.camera.screenToWorld(offsetX, offsetY, entity.camera.farClip));
        press = null;
    });
}
