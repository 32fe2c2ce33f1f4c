// Preloaded into every peer with `node --import`, since supergateway listens on all interfaces and has no flag for it.
import { Server } from 'node:net';

const { listen } = Server.prototype;

Server.prototype.listen = function (where, ...rest) {
  const options = typeof where === 'object' ? where : { port: where };
  // A peer that is told not to log gives no other sign of being ready.
  this.once('listening', () => console.log(`Held to ${this.address().address}`));
  return listen.call(this, { ...options, host: '127.0.0.1' }, ...rest.filter((arg) => typeof arg === 'function'));
};
