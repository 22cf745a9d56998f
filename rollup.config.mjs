import typescript from '@rollup/plugin-typescript';
import { dts } from 'rollup-plugin-dts';
import { compileWasm } from './tools/compile-wasm.mjs';
import { dropEmptyFields } from './tools/drop-empty-fields.mjs';
import { bundleWorker, inline } from './tools/inline.mjs';
import { markPure } from './tools/mark-pure.mjs';
import { orderByLevel } from './tools/order-by-level.mjs';
import { publicTypes } from './tools/public-types.mjs';

const input = 'scripts/index.ts';
const external = ['playcanvas'];

export default [
    {
        input,
        external,
        // The Editor reads attributes out of this file's comments and enum objects. Tree-shaking
        // would drop the enum members that no code names.
        treeshake: false,
        plugins: [
            inline({ worker: bundleWorker, wasm: compileWasm }),
            typescript({ noEmitOnError: true, outDir: 'dist' }),
            orderByLevel(),
            dropEmptyFields(),
            markPure()
        ],
        output: {
            file: 'dist/instanced-physics.mjs',
            banner: '/*! playcanvas-instanced-physics | MIT licence */'
        }
    },
    {
        input,
        external,
        plugins: [dts(), publicTypes()],
        output: { file: 'dist/instanced-physics.d.mts' }
    }
];
