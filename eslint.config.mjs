import js from '@eslint/js';
import stylistic from '@stylistic/eslint-plugin';
import { createTypeScriptImportResolver } from 'eslint-import-resolver-typescript';
import { importX } from 'eslint-plugin-import-x';
import globals from 'globals';
import ts from 'typescript-eslint';
import { LEVELS } from './tools/levels.mjs';

function zonesOf([parent, levels]) {
    return levels.flatMap((level, height) => level.map((folder) => {
        const allowed = [folder, ...levels.slice(0, height).flat()];
        const message = `In ${parent}, ${folder} may import only: ${allowed.join(', ')}.`;
        return { target: `${parent}/${folder}`, from: parent, except: allowed, message };
    }));
}

const ZONES = [
    ...Object.entries(LEVELS).flatMap(zonesOf),
    { target: 'src', from: 'scripts' }
];

function forbidImports(files, regex, message) {
    return { files, rules: { 'no-restricted-imports': ['error', { patterns: [{ regex, message }] }] } };
}

/** @param own - Matches the paths from those files to the solver's own. */
function forbidSolverImports(files, own) {
    return forbidImports(
        [`src/backends/solver/assembly/${files}`],
        `^(?!${own}|[./]+/(core/assembly/\\w+|instances/data/(contact-rules|fate|pose-row))$)`,
        'The solver may import only its own folders, its layout, core/assembly, and what instances/data shares.'
    );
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
            '@typescript-eslint/no-unused-vars': ['error', { argsIgnorePattern: '^_' }],
            'import-x/no-cycle': ['error', { ignoreExternal: true, includeTypes: true }],
            'import-x/no-restricted-paths': ['error', { basePath: import.meta.dirname, zones: ZONES }]
        }
    },
    forbidImports(
        ['src/{core,threads,geometry,instances}/**', 'src/destruction/fracture/**', 'src/flock/{sim,runners}/**'],
        '^playcanvas',
        'This folder runs without the engine.'
    ),
    forbidImports(
        ['src/**/assembly/**'],
        '^(?!\\./|\\.\\./layout$|\\.\\./\\.\\./pose-row$|[./]+/core/assembly/\\w+$)',
        'AssemblyScript may import only its own folder, ../layout, core/assembly and the table\'s pose-row.'
    ),
    forbidSolverImports('*.ts', '\\./|\\.\\./layout$'),
    forbidSolverImports('*/*.ts', '\\./|\\.\\./\\w|\\.\\./\\.\\./layout$'),
    {
        // AssemblyScript has no `import type`, has 64-bit literals, and casts with `<T>`.
        files: ['src/**/assembly/**'],
        rules: {
            '@stylistic/keyword-spacing': 'off',
            '@typescript-eslint/consistent-type-imports': 'off',
            'no-loss-of-precision': 'off'
        }
    },
    {
        files: ['**/*.mjs'],
        languageOptions: { globals: { ...globals.node, ...globals.browser, ...globals.mocha } }
    }
);
