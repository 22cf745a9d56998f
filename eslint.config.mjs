import js from '@eslint/js';
import stylistic from '@stylistic/eslint-plugin';
import { createTypeScriptImportResolver } from 'eslint-import-resolver-typescript';
import { importX } from 'eslint-plugin-import-x';
import globals from 'globals';
import ts from 'typescript-eslint';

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
    {
        files: ['**/*.mjs'],
        languageOptions: { globals: { ...globals.node, ...globals.browser, ...globals.mocha } }
    }
);
