// Runs the stream of commands that layout.ts describes.
import { Op } from '../../layout';
import { removeBody } from '../broad/lifecycle';
import { requestAllRegions } from '../broad/regions';
import { wakeNeighbours } from '../broad/sleep';
import { bodyWithId, environment } from '../data/world';
import { LIST_BYTES, List } from '../store/list';
import { addForce, aimCollider, finishAiming, pushBody, putBody, refreshBody } from './bodies';
import { Command } from './command';
import { define } from './definitions';

const stream = changetype<List<u32>>(memory.data(LIST_BYTES));
/** Words. A stream that has grown past this, as for a mesh, is freed once it has run. */
const MAX_KEPT = 1 << 16;
/** The time that aimed colliders have for their moves. */
let aimSeconds: f32 = 0;

/** Where TypeScript is to write the next commands. */
export function reserveCommands(words: i32): usize {
    return stream.extend(words);
}

/** @param steps - The steps that aimed colliders have for their moves. With 0, those that are moving carry on. */
export function execute(steps: i32): void {
    if (steps > 0) aimSeconds = <f32>steps * environment.dt;
    let lastPut = changetype<Command>(0);
    for (let at = 0; at < stream.size;) {
        const command = changetype<Command>(stream.addressAt(at));
        at += command.length;
        if (command.op === Op.Put) lastPut = command;
        if (command.op < Op.Put) define(command);
        else if (command.op === Op.ForgetRegions) requestAllRegions();
        else runBodyCommand(command, lastPut);
    }
    stream.size = 0;
    if (stream.capacity > MAX_KEPT) stream.release();
    finishAiming(steps > 0);
}

function runBodyCommand(command: Command, lastPut: Command): void {
    const op = command.op, body = bodyWithId(command.id);
    if (body && op <= Op.Remove) {
        wakeNeighbours(body);
        removeBody(body);
    }
    if (op < Op.Remove) putBody(command, lastPut);
    if (!body) return;
    if (op === Op.Refresh) refreshBody(body, command);
    else if (op === Op.Push) pushBody(body, command);
    else if (op === Op.Force) addForce(body, command);
    else if (op === Op.Aim) aimCollider(body, command, aimSeconds);
}
