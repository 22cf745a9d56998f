import { HierarchyHandler, registerScript } from 'playcanvas';
import * as bundle from '../../dist/instanced-physics.mjs';
import { parseBundle } from '../../tools/parse-bundle.mjs';

const PLANE = {
    scale: [8, 1, 8],
    components: {
        render: { type: 'plane' },
        collision: { type: 'box', halfExtents: [4, 0.5, 4], linearOffset: [0, -0.5, 0] },
        rigidbody: { type: 'static' }
    }
};

function sceneOf(children) {
    const entities = Object.entries({ Root: { parent: null, children: Object.keys(children) }, ...children });
    return {
        entities: Object.fromEntries(entities.map(([name, data]) => [name, {
            name, resource_id: name, parent: 'Root', children: [], components: {},
            position: [0, 0, 0], rotation: [0, 0, 0], scale: [1, 1, 1], ...data
        }]))
    };
}

/** What the Editor writes into a scene for attributes that nobody has touched. */
function defaultsOf(fields) {
    return Object.fromEntries(fields.map(({ name, array, schema, default: value = null }) =>
        [name, array ? [] : schema ? defaultsOf(schema) : value]));
}

/** The bundle as an uploaded script asset. */
export class EditorProject {
    static async open() {
        return new EditorProject((await parseBundle()).scripts);
    }

    constructor(schemas) {
        this.schemas = schemas;
    }

    /** The data of a script component that has one script, with some attributes changed in the inspector. */
    script(name, changes = {}) {
        const attributes = defaultsOf(Object.values(this.schemas[name].attributes));
        for (const [key, value] of Object.entries(changes)) {
            attributes[key] = value.constructor === Object ? { ...attributes[key], ...value } : value;
        }
        return { enabled: true, order: [name], scripts: { [name]: { enabled: true, attributes } } };
    }

    /** Loads and starts a scene in the Editor's JSON form, and returns its root entity. */
    load(app, scene) {
        for (const Type of Object.values(bundle).filter(({ scriptName }) => scriptName)) {
            registerScript(Type, Type.scriptName, app);
            app.scripts.addSchema(Type.scriptName, this.schemas[Type.scriptName]);
        }
        const root = new HierarchyHandler(app).open('scene.json', scene);
        app.root.addChild(root);
        for (const phase of ['initialize', 'postInitialize', 'postPostInitialize']) app.systems.fire(phase, root);
        return root;
    }

    /** Loads a scene that has a plane of 8 m with a collider, and an entity named Box. Returns that entity. */
    launch(app, box) {
        return this.load(app, sceneOf({ Plane: PLANE, Box: box })).findByName('Box');
    }
}
