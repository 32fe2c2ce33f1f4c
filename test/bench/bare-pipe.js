// node bare-pipe.js COMMAND ARG...
//
// The least that a relay can do, as the limit to measure against: no token, no checks, no limits.
import { spawn } from 'node:child_process';
import { WebSocketServer } from 'ws';

const [command, ...args] = process.argv.slice(2);
const server = new WebSocketServer({ host: '127.0.0.1', port: 0 }, () => {
  console.log(`ws://127.0.0.1:${server.address().port}`);
});

server.on('connection', (socket, { socket: tcp }) => {
  const { stdin, stdout } = spawn(command, args, { stdio: ['pipe', 'pipe', 'ignore'] });
  socket.on('close', () => stdin.end());
  socket.on('message', (line) => {
    stdin.cork();
    stdin.write(line);
    stdin.write('\n');
    process.nextTick(() => stdin.uncork());
  });

  let parts = [];
  stdout.on('data', (chunk) => {
    tcp.cork();
    for (let end; (end = chunk.indexOf(0x0a)) >= 0; chunk = chunk.subarray(end + 1), parts = []) {
      socket.send(Buffer.concat([...parts, chunk.subarray(0, end)]), { binary: false });
    }
    parts.push(chunk);
    tcp.uncork();
    if (tcp.writableNeedDrain) stdout.pause();
  });
  tcp.on('drain', () => stdout.resume());
});
