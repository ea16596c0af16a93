import { readFile } from 'node:fs/promises';
import { hashJson, type Json } from '../base/hash.ts';
import { VERSION } from '../base/package.ts';
import { homePath } from './environment.ts';
import { writeAtomically } from './files.ts';

/** Keeps a slow, pure computation on disk as JSON. `key` must name everything that it depends on. */
export async function derived<T>(name: string, key: Json, compute: () => Promise<T>): Promise<T> {
  const path = homePath('parsed', `${name}-${hashJson([VERSION, key]).slice(0, 16)}.json`);
  try {
    return JSON.parse(await readFile(path, 'utf8'));
  } catch {
    const value = await compute();
    // A read-only cache is slower, not wrong.
    await writeAtomically(path, JSON.stringify(value)).catch(() => {});
    return value;
  }
}
