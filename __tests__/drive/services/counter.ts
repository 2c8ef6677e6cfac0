import { once } from 'node:events';
import { createServer } from 'node:net';

/** A server that counts the requests for /count. */
export const SERVER = {
  'server.js': `let count = 0;
require('node:http').createServer(({ url }, response) => {
  if (url === '/die') console.log('told to die'), process.exit(7);
  response.end((url === '/count' ? ++count : 0) + '\\n');
}).listen(process.argv[2], '127.0.0.1');
`,
  'ask.sh': `exec 3<>"/dev/tcp/127.0.0.1/$1" && printf 'GET /%s HTTP/1.0\\r\\n\\r\\n' "$2" >&3 && tail -n 1 <&3\n`,
};

export const ask = (port, path = 'count') => `bash ask.sh ${port} ${path}`;
export const server = (port) => ({ name: 'counter', command: `node server.js ${port}`, ready: ask(port, 'ready') });

export async function freePort() {
  const holder = createServer().listen(0, '127.0.0.1');
  await once(holder, 'listening');
  const { port }: any = holder.address();
  await once(holder.close(), 'close');
  return port;
}
