// What the sample's tests run in its page.

export const statsAfter = ({ sim, step }, frames) => (step(frames), sim.getStats());

/** Resolves to whether each prop can be fractured. */
export function prepareProps({ app }) {
    const props = app.root.findScripts('destructibleComponent').filter(({ enabled }) => enabled);
    return Promise.all(props.map(prop => prop.prepare()));
}
