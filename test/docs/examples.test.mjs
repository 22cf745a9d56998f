import { fileURLToPath } from 'node:url';
import { runInNewContext } from 'node:vm';
import { expect } from 'chai';
import * as pc from 'playcanvas';
import ts from 'typescript';
import * as bundle from '../../dist/instanced-physics.mjs';
import { addProp, loadedAsset } from '../support/destructibles.mjs';
import { useGame } from '../support/game.mjs';
import { slow } from '../support/slow.mjs';
import { PAGES, blocksOf, read } from './pages.mjs';
import { Scene } from './scene.ts';

const AsyncFunction = (async () => {}).constructor;
const IMPORT = /^import [^;]*;\n/gm;

function examplesOfReference() {
    const found = read('dist/instanced-physics.d.mts').matchAll(/@example\n([^]*?) *\*\/\s*(.*?)(?:\(| extends| \{)/g);
    return [...found].map(([, code, place]) => ({ language: 'js', code: code.replace(/^ *\* ?/gm, ''), place }));
}

const blocks = [...PAGES.flatMap(blocksOf), ...examplesOfReference()];
const isClassic = ({ code }) => code.includes('pc.createScript(');
const examples = blocks.filter(block => ['js', 'ts'].includes(block.language) && !isClassic(block));

/** An example that has imports must have all that it needs. A script's class is handed back, to be run. */
function partsOf({ code }) {
    const body = code.replace(IMPORT, '').replace(/^export class/m, 'return class');
    const words = new Set(body.match(/\w+/g));
    const used = exports => Object.keys(exports).filter(name => /^([A-Z]|fracture)/.test(name) && words.has(name));
    const imports = code.match(IMPORT)?.join('').replace('./instanced-physics.mjs', 'playcanvas-instanced-physics') ??
        `import { ${used(pc)} } from 'playcanvas'; import { ${used(bundle)} } from 'playcanvas-instanced-physics';`;
    return { imports, body };
}

/** Compiles each example as a file of this folder. JavaScript is not held to strict mode. */
function errorsIn(language, sceneNames) {
    const files = new Map(examples.filter(each => each.language === language).map((example, i) => {
        const { imports, body } = partsOf(example), path = fileURLToPath(new URL(`${i}.${language}`, import.meta.url));
        const text = `${imports} import { Scene } from './scene';
            export async function run() { let { ${sceneNames} } = new Scene(Object()); {\n${body}} }`;
        return [path, { text, place: example.place }];
    }));
    files.set(fileURLToPath(new URL('ammo.d.ts', import.meta.url)), { text: 'declare module "sync-ammo";' });
    const { options } = ts.convertCompilerOptionsFromJson({
        strict: language === 'ts', checkJs: true, noEmit: true, skipLibCheck: true, types: [], target: 'es2022',
        module: 'es2022', moduleResolution: 'bundler'
    });
    const host = ts.createCompilerHost(options), { readFile } = host;
    host.readFile = path => files.get(path)?.text ?? readFile(path);
    return ts.getPreEmitDiagnostics(ts.createProgram([...files.keys()], options, host)).map(({ file, messageText }) => (
        `${files.get(file?.fileName)?.place ?? file?.fileName}: ${ts.flattenDiagnosticMessageText(messageText, ' ')}`
    ));
}

/** The engine assigns `properties` unchecked, and its types take any object. */
function refuseUnknownProperties({ script }) {
    const { create } = script;
    script.create = (Type, args) => {
        const blank = new pc.Entity().addComponent('script').create(Type);
        expect(Object.keys(blank)).to.include.members(Object.keys(args?.properties ?? {}));
        return create.call(script, Type, args);
    };
}

// The fixture fails a test that leaves anything in the console, or the subsystem in disorder.
describe('the examples in the docs', () => {
    const test = useGame();

    test(slow('type-check'), ({ app }) => {
        const names = Object.keys(new Scene(app));
        expect([...errorsIn('js', names), ...errorsIn('ts', names)]).to.deep.equal([]);
    });

    // The example that makes an app of its own runs in test/browser/getting-started.test.mjs, and the one for React in
    // test/package/react.test.mjs.
    for (const example of examples.filter(({ code }) => !code.includes('new Application('))) {
        test(`${example.place} runs`, async (game) => {
            const scene = new Scene(game.app), names = { ...pc, ...bundle, ...scene };
            for (const entity of [scene.entity, scene.crate, scene.rock]) refuseUnknownProperties(entity);
            game.frames(2);
            const code = ts.transpile(`{${partsOf(example).body}}`, { target: ts.ScriptTarget.ES2022 });
            const ScriptType = await new AsyncFunction(...Object.keys(names), code)(...Object.values(names));
            if (ScriptType) scene.keg.entity.script.create(ScriptType);
            game.seconds(ScriptType ? 2.1 : 0.2);
            if (ScriptType) expect(scene.keg.state).to.equal('destroyed');
            // Breaks the props, so that the example's `break` listeners run.
            for (const prop of [scene.keg, scene.entity.script.destructibleComponent]) prop?.break();
            game.frames(2);
        });
    }

    for (const { code, place } of blocks.filter(isClassic)) {
        test(`${place} runs as a classic script`, (game) => {
            runInNewContext(code, { pc });
            const [keg, near, far] = [0, 2, 9].map(x => addProp(game, {}, { position: [x, 0.5, 0] }));
            keg.entity.script.create('explosive');
            keg.break();
            expect([near.state, far.state]).to.deep.equal(['destroyed', 'intact']);
        });
    }

    for (const { code, place } of blocks.filter(({ language }) => language === 'json')) {
        test(`${place} is a profile`, (game) => {
            loadedAsset(game.app, 'Raw pine', 'material', new pc.StandardMaterial());
            loadedAsset(game.app, 'Coin', 'template', { instantiate: () => new pc.Entity() });
            const profile = JSON.parse(code), profileAsset = loadedAsset(game.app, 'Profile', 'json', profile);
            expect(addProp(game, { profile: 'asset', profileAsset }).health).to.equal(profile.maxHealth);
        });
    }
});
