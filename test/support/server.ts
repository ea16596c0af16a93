import { createServer } from 'node:http';
import { afterEach } from '@jest/globals';

// A proxy of the person who runs the tests must not stand between them and their own servers.
process.env.no_proxy = '127.0.0.1';

const running = [];
afterEach(() => {
  for (const server of running.splice(0)) server.close().closeAllConnections();
});

/** A loopback server for one test. `answer` also gets the number of earlier requests. */
export async function serve(answer) {
  const requests = [];
  const server = createServer((request, response) => answer(request, response, requests.push(request) - 1));
  running.push(server);
  await new Promise((done) => server.listen(0, '127.0.0.1', done));
  return { url: `http://127.0.0.1:${server.address().port}`, requests, server };
}

/** Answers with `body`, honouring Range. With `upTo`, stops at that byte and leaves the connection open. */
export function send(request, response, body, { upTo = body.length, headers = {} } = {}) {
  const from = Number(/bytes=(\d+)-/.exec(request.headers.range ?? '')?.[1] ?? 0);
  if (from >= body.length) return response.writeHead(416).end();
  const range = from > 0 ? { 'content-range': `bytes ${from}-${body.length - 1}/${body.length}` } : {};
  response.writeHead(from > 0 ? 206 : 200, { 'content-length': body.length - from, ...range, ...headers });
  if (upTo >= body.length) return response.end(body.subarray(from));
  response.write(body.subarray(from, upTo));
}
