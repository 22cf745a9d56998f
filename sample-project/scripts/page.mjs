import { KEY_SPACE } from 'playcanvas';

/** Pixels. A press that moves further is a drag of the camera. */
const CLICK_SLOP = 8;

/** The control that got the focus from a pointer, not from the keys. It outlasts a scene, as the focus does. */
let clickedControl = null;

export const byId = id => document.getElementById(id);
export const formatCount = number => Math.round(number).toLocaleString('en');

/** Listens to a DOM event until the script is destroyed, as it is by a change of scene. */
export function listen(script, target, type, listener) {
    target.addEventListener(type, listener, { passive: false });
    script.once('destroy', () => target.removeEventListener(type, listener));
}

/** The same for an event of the app. */
export function listenToApp(script, name, listener) {
    const handle = script.app.on(name, listener, script);
    script.once('destroy', () => handle.off());
}

/** Adds an element to the page until the script is destroyed. */
export function addElement(script, parent, tag, properties = {}) {
    const element = parent.appendChild(Object.assign(document.createElement(tag), properties));
    script.once('destroy', () => element.remove());
    return element;
}

/** Adds a button to one of the page's rows of them. */
export function addButton(script, row, textContent, onclick, isCurrent = false) {
    return addElement(script, byId(row), 'button', { textContent, onclick, ariaCurrent: isCurrent });
}

/** Adds a slider to the options. `change(value)` applies a value, and returns how it reads. */
export function addSlider(script, textContent, range, change) {
    const label = addElement(script, byId('controls'), 'label', { textContent, className: 'slider' });
    const slider = addElement(script, label, 'input', { type: 'range', ...range });
    const readout = addElement(script, label, 'output');
    slider.oninput = () => (readout.textContent = change(slider.valueAsNumber));
    slider.oninput();
}

/** Tells the visitor something, until the next notice or scene. */
export function notify(text) {
    byId('notice').textContent = text;
}

/** A click leaves the focus on a control, which would then take the space bar from the scene. */
export function keepSpaceForScene(script) {
    // By the time a key is down, any focus counts as visible.
    listen(script, window, 'focusin', ({ target }) => {
        clickedControl = target.matches(':focus-visible') ? null : target;
    });
    listen(script, window, 'keydown', (event) => {
        if (event.code !== 'Space' || event.target !== clickedControl) return;
        event.preventDefault();
        clickedControl.blur();
    });
}

/** On a control that has the focus, the space bar is a click already. */
export function wasSpacePressed(app) {
    return app.keyboard.wasPressed(KEY_SPACE) && !document.activeElement.matches('button, input, summary');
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
