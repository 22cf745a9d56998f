import js from '@eslint/js';
import stylistic from '@stylistic/eslint-plugin';
import { createTypeScriptImportResolver } from 'eslint-import-resolver-typescript';
import { importX } from 'eslint-plugin-import-x';
import globals from 'globals';
import ts from 'typescript-eslint';

/** What each folder of src/ may import. docs/architecture.md gives the reasons. */
const LAYERS = {
    core: [],
    threads: [],
    geometry: ['core'],
    instances: ['core', 'geometry'],
    fracture: ['core', 'threads', 'geometry'],
    flock: ['core', 'threads', 'geometry'],
    destruction: ['core', 'geometry', 'instances', 'fracture'],
    ammo: ['core', 'threads', 'geometry', 'instances'],
    remote: ['core', 'threads', 'geometry', 'instances', 'ammo'],
    render: ['core', 'geometry', 'instances', 'fracture/pack', 'playcanvas'],
    engine: ['core', 'geometry', 'ammo/engine-world', 'ammo/protocol', 'fracture/types', 'playcanvas'],
    props: ['core', 'geometry', 'instances', 'fracture', 'destruction', 'render', 'engine', 'playcanvas'],
    subsystem: [
        'core', 'threads', 'geometry', 'instances', 'fracture', 'flock', 'destruction', 'ammo', 'render', 'engine',
        'props', 'remote', 'playcanvas'
    ]
};

function layerRules([layer, allowed]) {
    const names = allowed.map(name => (name === 'playcanvas' ? 'playcanvas$' : `\\.\\./${name}(/|$)`));
    const regex = `^(?!${['\\./', ...names].join('|')})`;
    const message = `src/${layer} may import only: ${allowed.join(', ') || 'its own files'}.`;
    return {
        files: [`src/${layer}/**`],
        rules: { 'no-restricted-imports': ['error', { patterns: [{ regex, message }] }] }
    };
}

export default ts.config(
    { ignores: ['dist', '**/node_modules', 'sample-project/build', 'docs/reference'] },
    js.configs.recommended,
    stylistic.configs.customize({ indent: 4, semi: true, commaDangle: 'never', braceStyle: '1tbs' }),
    {
        rules: {
            '@stylistic/max-len': ['error', { code: 120, ignoreUrls: true }],
            '@stylistic/operator-linebreak': ['error', 'after', { overrides: { '?': 'before', ':': 'before' } }],
            'curly': ['error', 'multi-line'],
            'eqeqeq': 'error',
            'prefer-const': 'error'
        }
    },
    {
        files: ['**/*.ts'],
        extends: [ts.configs.recommended, importX.flatConfigs.typescript],
        settings: { 'import-x/resolver-next': [createTypeScriptImportResolver()] },
        rules: {
            '@typescript-eslint/consistent-type-imports': 'error',
            '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
            'import-x/no-cycle': ['error', { ignoreExternal: true }]
        }
    },
    ...[...Object.entries(LAYERS), ['flock/assembly', ['layout']]].map(layerRules),
    {
        files: ['**/*.mjs'],
        languageOptions: { globals: { ...globals.node, ...globals.browser, ...globals.mocha } }
    }
);
