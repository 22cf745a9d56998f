import { notify } from './page.mjs';

/** The scene that was asked for last, in case an earlier one takes longer to arrive. */
let wanted = null;

/** The address says which scene runs, so that it can be shared. */
export function currentScene(app) {
    return new URLSearchParams(location.search).get('scene') ?? app.scenes.list()[0].name;
}

/** Starts a scene afresh, never in the middle of a frame. Resolves when it runs, or another was asked for. */
export async function openScene(app, name = currentScene(app)) {
    const request = wanted = {};
    const error = await new Promise(resolve => app.scenes.loadSceneData(name, resolve));
    if (request !== wanted) return;
    notify(error ? `The scene did not load: ${error}` : '');
    if (error) return;
    const url = new URL(location.href);
    url.searchParams.set('scene', name);
    history.replaceState(null, '', url);
    await new Promise(resolve => app.scenes.changeScene(name, resolve));
}
