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
