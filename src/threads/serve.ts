import { nodeThreads } from './thread';

type Respond<Reply> = (reply: Reply, transfer?: Transferable[]) => void;

/** The worker's side of a `Thread`. An exception in `onRequest` reaches that thread's `onFailure`. */
export function serve<Request, Reply>(onRequest: (request: Request, respond: Respond<Reply>) => void): void {
    const port = nodeThreads()?.parentPort;
    if (port) {
        const respond: Respond<Reply> = (reply, transfer = []) => port.postMessage(reply, transfer);
        port.on('message', (request: Request) => onRequest(request, respond));
    } else {
        const respond: Respond<Reply> = (reply, transfer = []) => postMessage(reply, { transfer });
        onmessage = ({ data }) => onRequest(data, respond);
    }
}
