// node scale-server.js SCRIPT
//
// A stdio server that plays answers made beforehand, so that a timing measures the host. The script maps a method to
// steps, which its requests take in turn: `{ before?, stderr?, question?, result }`, with all JSON already as text.
import { readFileSync } from 'node:fs';
import { createInterface } from 'node:readline';

const script = JSON.parse(readFileSync(process.argv[2], 'utf8'));
const turns = {};
const send = (members) => process.stdout.write(`{"jsonrpc":"2.0",${members}}\n`);
let answered;

createInterface({ input: process.stdin }).on('line', async (line) => {
  const { id, method, params } = JSON.parse(line);
  if (method === undefined) return answered();
  if (id === undefined) return;
  const reply = (members) => send(`"id":${JSON.stringify(id)},${members}`);
  const steps = script[method];
  if (!steps) return reply('"error":{"code":-32601,"message":"No such method"}');
  if (method === 'tools/call' && params.name !== 'work')
    return reply('"error":{"code":-32602,"message":"No such tool"}');

  turns[method] = (turns[method] ?? -1) + 1;
  const { before = [], stderr = [], question, result } = steps[turns[method] % steps.length];
  const token = JSON.stringify(params?._meta?.progressToken ?? 0);
  for (const members of before) send(members.replace('"TOKEN"', token));
  for (const text of stderr) await new Promise((resolve) => process.stderr.write(`${text}\n`, resolve));
  if (question) {
    send(`"id":"question",${question}`);
    await new Promise((resolve) => (answered = resolve));
  }
  reply(`"result":${result}`);
});
