import { existsSync, statSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { basename, dirname, resolve } from 'node:path';
import { hashFile, sha256 } from '../../base/hash.ts';
import { homePath } from './environment.ts';
import { writeAtomically } from './files.ts';
import { noteInput } from './inputs.ts';

/** For each file name in a folder: the state of the file when it was hashed, and its hash. */
type Notes = Map<string, [stamp: string, hash: string]>;

/** No program can change a file and keep its change time. */
export function stampOf(path: string): string {
  const { size, mtimeNs, ctimeNs } = statSync(path, { bigint: true });
  return `${size} ${mtimeNs} ${ctimeNs}`;
}

async function readNotes(path: string): Promise<Notes> {
  try {
    return new Map(JSON.parse(await readFile(path, 'utf8')));
  } catch {
    return new Map();
  }
}

/** The SHA-256 of each file. A file is read again only after it has changed. */
export async function fingerprints(paths: Iterable<string>): Promise<Map<string, string>> {
  const hashes = new Map<string, string>();
  for (const [folder, files] of Map.groupBy(new Set(paths), (path) => dirname(resolve(path)))) {
    const notesPath = homePath('fingerprints', `${sha256(folder).slice(0, 32)}.json`);
    const notes = await readNotes(notesPath);
    let changed = false;
    for (const path of files) {
      noteInput(path);
      const stamp = stampOf(path);
      let known = notes.get(basename(path));
      if (known?.[0] !== stamp) {
        known = [stamp, await hashFile(path)];
        notes.set(basename(path), known);
        changed = true;
      }
      hashes.set(path, known[1]);
    }
    // The notes only save time, so a read-only or full disk is no failure.
    if (changed)
      await writeAtomically(
        notesPath,
        JSON.stringify([...notes].filter(([name]) => existsSync(resolve(folder, name)))),
      ).catch(() => {});
  }
  return hashes;
}

export async function fingerprint(path: string): Promise<string> {
  return (await fingerprints([path])).get(path) as string;
}
