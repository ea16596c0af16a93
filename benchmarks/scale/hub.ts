import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { basename } from 'node:path';
import { Readable } from 'node:stream';

const MEGABYTE = Buffer.alloc(1e6, 1);

/** A model hub on this machine, whose every model has weights of this size. They can be fetched but not loaded. */
export async function serveHub(megabytes: number): Promise<{ url: string; close(): void }> {
  const files: Record<string, Buffer[]> = {
    'config.json': [Buffer.from('{"model_type": "bert", "vocab_size": 5}')],
    'vocab.txt': [Buffer.from('[PAD]\n[UNK]\n[CLS]\n[SEP]\n[MASK]\n')],
    'model.safetensors': new Array(megabytes).fill(MEGABYTE),
  };
  const headers = new Map(
    Object.entries(files).map(([name, parts]) => {
      const etag = parts.reduce((hash, part) => hash.update(part), createHash('sha256')).digest('hex');
      return [name, { etag, 'content-length': parts.length * parts[0].length, 'x-repo-commit': '0'.repeat(40) }];
    }),
  );
  const server = createServer(({ url = '', method }, response) => {
    const name = basename(url);
    response.writeHead(name in files ? 200 : 404, headers.get(name));
    Readable.from(method === 'GET' ? (files[name] ?? []) : []).pipe(response);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, close: () => void server.close() };
}
