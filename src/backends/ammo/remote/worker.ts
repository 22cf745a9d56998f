import { serve } from '../../../threads/serve';
import { loadAmmo } from './load-ammo';
import type { AmmoReply, AmmoRequest, AmmoStart } from './messages';
import { WorkerWorld } from './worker-world';

let world: WorkerWorld;

serve<AmmoStart | AmmoRequest, AmmoReply>((message, respond) => {
    const send = (reply: AmmoReply): void => respond(reply, [reply.poses.buffer, reply.contacts.buffer]);
    if ('ammo' in message) {
        // Outside of any promise, where an exception would not reach the main thread.
        const start = (ammo: ConstructorParameters<typeof WorkerWorld>[0]): unknown =>
            setTimeout(() => send((world = new WorkerWorld(ammo, message.heapMegabytes)).reply(0, null)));
        loadAmmo(message.ammo, start, error => setTimeout(() => {
            throw error instanceof Error ? error : new Error(`Ammo aborted: ${error}`);
        }));
    } else {
        send(world.run(message));
    }
});
