import { Script } from 'playcanvas';
import { currentScene, openScene } from '../navigation.mjs';
import { addButton, addElement, byId, formatCount, listen, notify } from '../page.mjs';
import { loadModel } from './load-model.mjs';

/** The scenes that show the model, and their buttons. */
const USES = { rain: 'Rain it', destruction: 'Shatter it', flock: 'Fly it' };
/** The plugin's limit. */
const MAX_FRACTURE_TRIANGLES = 200000;

/** What outlasts a scene: the visitor's model, and the last file that was offered. */
export const visitor = { model: null, file: null };

/** Takes a GLB that is dropped on the page or picked, and offers what can be done with it. */
export class ModelDrop extends Script {
    static scriptName = 'modelDrop';

    initialize() {
        const input = byId('file');
        listen(this, byId('pick'), 'click', () => input.click());
        listen(this, input, 'change', () => {
            take(this.app, input.files[0]);
            // Or the same file could not be picked again.
            input.value = '';
        });
        for (const type of ['dragover', 'dragleave', 'drop']) listen(this, window, type, event => this.drag(event));
        if (visitor.model) this.offerUses();
    }

    drag(event) {
        if (!event.dataTransfer.types.includes('Files')) return;
        event.preventDefault();
        document.body.classList.toggle('dropping', event.type === 'dragover');
        if (event.type !== 'drop') return;
        const files = [...event.dataTransfer.files];
        take(this.app, files.find(({ name }) => /\.glb$/i.test(name)) ?? files[0]);
    }

    offerUses() {
        const { app } = this;
        addElement(this, byId('model'), 'span', { textContent: visitor.model.name });
        for (const [scene, label] of Object.entries(USES)) {
            addButton(this, 'model', label, () => openScene(app, scene), scene === currentScene(app));
        }
        addButton(this, 'model', '×', () => show(app, null)).ariaLabel = 'Remove the model';
    }
}

async function take(app, file) {
    if (!file) return;
    visitor.file = file;
    notify(`Reading ${file.name}…`);
    try {
        const model = await loadModel(app, file);
        if (file !== visitor.file) return model.destroy();
        await show(app, model);
        notify(remarksOn(model));
    } catch (error) {
        if (file === visitor.file) notify(`${file.name} cannot be used. ${error.message}`);
    }
}

async function show(app, model) {
    const old = visitor.model, scene = currentScene(app);
    visitor.model = model;
    await openScene(app, !model || scene in USES ? scene : 'rain');
    old?.destroy();
}

function remarksOn({ name, lacksTextures, triangles }) {
    return [
        lacksTextures && `${name} has its textures in other files, so it is drawn without them.`,
        triangles > MAX_FRACTURE_TRIANGLES &&
        `With over ${formatCount(MAX_FRACTURE_TRIANGLES)} triangles, it will break into plain chunks.`
    ].filter(Boolean).join(' ');
}
