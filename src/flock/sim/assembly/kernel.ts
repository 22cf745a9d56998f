// A flock's kernel: all the work of a step that is done for each agent. ../kernel-thread.ts calls it.
import { CHUNK, Phase, Register, Summary } from '../layout';
import { pack, unpack } from './columns';
import { finishMoves } from './finish';
import { ROW_BYTES, address, enclose, integer } from './lanes';
import { sense } from './sense';
import { findKeys, sortBand, summaryOf } from './sort';
import { steer } from './steer';

export { surveyScenery } from './scenery';
export { mergeBoxes } from './sort';

/** Does one task of the current phase. The tasks of a phase are independent, and any thread may do any of them. */
export function runTask(task: i32, thread: i32): void {
    const phase = integer(Register.Phase);
    if (phase === Phase.Sort) return sortBand(task, integer(Register.Tasks));
    const first = task * CHUNK, end = min(first + CHUNK, integer(Register.Count));
    if (phase === Phase.FindKeys) return findKeys(first, end, summaryOf(task));
    const next = address(Register.NextRows) + first * ROW_BYTES;
    if (phase === Phase.Steer) {
        const scratch = address(Register.Scratch) + thread * address(Register.ScratchWords);
        unpack(address(Register.Rows) + first * ROW_BYTES, end - first, scratch);
        sense(first, end, scratch);
        steer(scratch, end - first);
        pack(next, end - first, scratch);
        finishMoves(first, end, thread, scratch);
    }
    enclose(next, end - first, summaryOf(task) + Summary.Box * 4);
}
