// Shares a bridge behind nginx under a path prefix, and over its own HTTPS. Needs nginx and openssl, and a build.
//
//   node test/nginx/run.js

import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { freePort } from '../bench/processes.js';
import { cleanUp } from '../support/gangway.js';
import { clientsOf, server, venue } from '../support/room.js';

const CONFIG = { mcpServers: { w: server('witness') }, permissions: { guests: { allow: ['mcp__w__echo'] } } };

async function startNginx(context, home, port, location) {
  const temporary = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map((name) => `${name}_temp_path ${name};`);
  const http = `access_log off; ${temporary.join(' ')} server { listen 127.0.0.1:${port}; ${location} }`;
  writeFileSync(
    join(home, 'nginx.conf'),
    `daemon off; master_process off; pid nginx.pid; error_log stderr emerg; events {} http { ${http} }`,
  );
  const env = { PATH: [process.env.PATH, '/usr/sbin'].join(delimiter) };
  const nginx = spawn('nginx', ['-p', home, '-c', 'nginx.conf', '-e', 'stderr'], { env, stdio: 'inherit' });
  context.after(() => nginx.kill());
  await once(nginx, 'spawn');
  for (let tries = 0; tries < 200; tries++) {
    if (await fetch(`http://127.0.0.1:${port}/`, { method: 'HEAD' }).catch(() => sleep(25))) return;
  }
  assert.fail('nginx did not start.');
}

for (const [title, prefix, slash, host] of [
  ['takes the prefix off', '/workshop/', '/', '$http_host'],
  ['passes the prefix on', '/a/b/', '', '$host'],
  ['uses the prefix /mcp/ and its own Host header', '/mcp/', '/', '$proxy_host'],
]) {
  test(`a guest joins and calls behind an nginx that ${title}`, async (context) => {
    const place = venue(CONFIG);
    context.after(cleanUp);
    const port = await freePort();
    const origin = `http://127.0.0.1:${port}`;
    const bridge = await place.start(['--share', '--public-url', origin + prefix.slice(0, -1)]);
    const location = `location ${prefix} {
      proxy_pass ${bridge.base.slice(0, -1)}${slash};
      proxy_http_version 1.1;
      proxy_set_header Host ${host};
      proxy_set_header Upgrade $http_upgrade;
      proxy_set_header Connection "upgrade";
      proxy_set_header X-Forwarded-For $remote_addr;
    }`;
    await startNginx(context, place.home, port, location);

    const [base, invitation] = bridge.guestUrl.split('#join=');
    assert.equal(base, origin + prefix);
    const page = await (await fetch(base)).text();
    assert.match(page, /<!doctype html>/i);
    for (const [, asset] of page.matchAll(/(?:src|href)="(\.\/[^"]+)"/g))
      assert.ok((await fetch(new URL(asset, base))).ok, asset);

    const proxied = clientsOf(base, { origin });
    const { token } = await proxied.join({ invitation }, { origin });
    assert.equal((await proxied.control(token)).last.session.person.role, 'guest');
    assert.deepEqual(await (await proxied.channel('w', token)).value('echo', { a: 1 }), { a: 1 });
    assert.deepEqual(await (await proxied.plain('w', invitation)).value('echo', { b: 2 }), { b: 2 });
    // Through a proxy everyone comes from loopback, which must prove nothing.
    await assert.rejects(proxied.control('none'), { status: 401 });
    await assert.rejects(clientsOf(base, { origin: 'http://elsewhere.example' }).control(token), { status: 403 });
  });
}

test('--cert and --key serve HTTPS', async (context) => {
  const place = venue(CONFIG);
  context.after(cleanUp);
  const [cert, key] = ['cert.pem', 'key.pem'].map((name) => join(place.home, name));
  const request = 'req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=test -addext subjectAltName=IP:127.0.0.1';
  execFileSync('openssl', [...request.split(' '), '-out', cert, '-keyout', key], { stdio: 'ignore' });
  await assert.rejects(place.start(['--cert', cert, '--key', cert]), /exited with 2: Cannot use --cert and --key/);

  const { base, guestUrl, guestToken } = await place.start(['--share', '--cert', cert, '--key', key]);
  assert.match(guestUrl, /^https:/);
  const secure = clientsOf(base, { ca: readFileSync(cert), origin: base.slice(0, -1) });
  assert.deepEqual(await (await secure.plain('w', guestToken)).value('echo', { a: 1 }), { a: 1 });
});
