// Builds the sample and serves it to this computer only. The PORT variable picks the port.
import { createServer } from 'node:http';
import sirv from 'sirv';
import { folder } from './build.mjs';

const DEFAULT_PORT = 8080;

const server = createServer(sirv(folder, { dev: true }));
server.on('listening', () => console.log(`The sample is at http://localhost:${server.address().port}/`));
server.on('error', (error) => {
    if (error.code !== 'EADDRINUSE' || process.env.PORT) throw error;
    // Something else has the default port, so take any free one.
    server.listen(0, '127.0.0.1');
});
server.listen(Number(process.env.PORT || DEFAULT_PORT), '127.0.0.1');
