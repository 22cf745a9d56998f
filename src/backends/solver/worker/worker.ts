import { serve } from '../../../threads/serve';
import { Output } from '../layout';
import { Solver } from '../solver';
import type { StepReply, StepRequest } from './protocol';

let solver: Solver;

serve<StepRequest, StepReply>((request, respond) => {
    solver ??= new Solver(request.module!);
    try {
        const reply = run(request);
        respond(reply, [reply.poses.buffer]);
    } catch (error) {
        throw new Error(solver.explainTrap(error));
    }
});

function run({ conditions, commands, spare }: StepRequest): StepReply {
    const { exports } = solver, start = performance.now();
    solver.configure(conditions);
    solver.execute(commands, conditions.steps);
    for (let n = 0; n < conditions.steps && !exports.isIdle(); n++) {
        exports.collide();
        exports.solve();
    }
    exports.clearForces();
    // The main thread does the interpolating.
    exports.report(0);
    const [poses, fates, impacts, regions] = copyOutputs(spare);
    return {
        poses, impacts, regions,
        fates: new Int32Array(fates.buffer, fates.byteOffset, fates.length),
        isIdle: exports.isIdle() !== 0,
        milliseconds: performance.now() - start,
        bytes: exports.bytesUsed()
    };
}

function copyOutputs(spare: ArrayBuffer | null): Float32Array[] {
    const outputs = [Output.Poses, Output.Fates, Output.Impacts, Output.Regions].map(each => solver.takeFloats(each));
    const bytes = outputs.reduce((sum, { byteLength }) => sum + byteLength, 0);
    const buffer = spare && spare.byteLength >= bytes ? spare : new ArrayBuffer(bytes * 2);
    let offset = 0;
    return outputs.map((output) => {
        const copy = new Float32Array(buffer, offset, output.length);
        copy.set(output);
        offset += output.byteLength;
        return copy;
    });
}
