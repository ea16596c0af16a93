import { createWriteStream } from 'node:fs';
import { mkdir, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { crc32 } from 'node:zlib';
import type { ReadEntrySync } from 'tar';
import { explain, InputError } from '../../base/errors.ts';
import { formatBytes } from '../../base/log.ts';
import { readStart } from '../files/files.ts';
import { produce } from '../files/produce.ts';

const MOST_BYTES = 100e9;
const MOST_FILES = 200_000;

export class BadArchive extends InputError {}

/** Where a file of the archive goes, relative to the folder, or `null` if it is not wanted. */
type Admit = (name: string, bytes: number) => string | null;

/** By content, since a browser may have renamed or decompressed it. */
export async function archiveKind(path: string): Promise<'zip' | 'tar' | null> {
  const start = (await readStart(path, 262)).toString('latin1');
  if (start.startsWith('PK\x03\x04')) return 'zip';
  return start.startsWith('\x1f\x8b') || start.endsWith('ustar') ? 'tar' : null;
}

/** yauzl leaves this check to its caller. */
async function* checked(content: Readable, expected: number, name: string): AsyncGenerator<Buffer> {
  let sum = 0;
  for await (const block of content) {
    sum = crc32(block, sum);
    yield block;
  }
  if (sum !== expected) throw new Error(`${name} fails its checksum`);
}

async function extractZip(archive: string, folder: string, admit: Admit): Promise<void> {
  const { default: yauzl } = await import('yauzl');
  const zip = await yauzl.openPromise(archive);
  for await (const entry of zip.eachEntry()) {
    const isLink = entry.externalFileAttributes >>> 28 === 0xa;
    const name = !isLink && !entry.fileName.endsWith('/') && admit(entry.fileName, entry.uncompressedSize);
    if (!name) continue;
    await mkdir(dirname(join(folder, name)), { recursive: true });
    await pipeline(
      checked(await zip.openReadStreamPromise(entry), entry.crc32, name),
      createWriteStream(join(folder, name)),
    );
  }
}

async function extractTar(archive: string, folder: string, admit: Admit): Promise<void> {
  const { extractSync } = await import('tar');
  const filter = (path: string, entry: ReadEntrySync): boolean => {
    const isFile = ['File', 'OldFile', 'ContiguousFile'].includes(entry.type);
    const name = isFile && admit(path, entry.size);
    if (name) Object.assign(entry, { path: name, mode: 0o666 });
    return Boolean(name);
  };
  // Synchronous, so that nothing is still writing when the caller clears the folder.
  extractSync({
    file: archive,
    cwd: folder,
    filter,
    strict: true,
    preserveOwner: false,
    noMtime: true,
    maxReadSize: 1 << 16,
  });
}

/** Unpacks a zip or tar file into an existing folder. Only plain files are written, and only inside that folder. */
export async function extractInto(
  archive: string,
  folder: string,
  keep: (name: string) => boolean = () => true,
): Promise<void> {
  const total = { bytes: 0, files: 0 };
  const admit: Admit = (name, bytes) => {
    const parts = name.split(/[/\\]/);
    if (parts[0] === '' || /^[a-z]:/i.test(name) || parts.includes('..'))
      throw new Error(`${name} lies outside its folder`);
    if (!keep(name)) return null;
    total.bytes += bytes;
    if (total.bytes > MOST_BYTES || ++total.files > MOST_FILES) {
      throw new Error(`it is over the limit of ${formatBytes(MOST_BYTES)} or ${MOST_FILES} files`);
    }
    return parts.join('/');
  };
  try {
    const kind = await archiveKind(archive);
    if (!kind) throw new Error('it is neither a zip nor a tar file');
    await (kind === 'zip' ? extractZip : extractTar)(archive, folder, admit);
  } catch (error) {
    // A full disk is not the archive's fault.
    if ((error as NodeJS.ErrnoException).syscall) throw error;
    throw new BadArchive(`cannot unpack ${archive}: ${explain(error)}; fetch a sound copy`);
  }
}

/** As `extractInto`, but the folder appears only when it is complete, and one that exists is left alone. */
export function unpack(archive: string, destination: string, keep?: (name: string) => boolean): Promise<string> {
  return produce(destination, async (work) => {
    const folder = join(work, 'files');
    await rm(folder, { recursive: true, force: true });
    await mkdir(folder);
    try {
      await extractInto(archive, folder, keep);
    } catch (error) {
      await rm(folder, { recursive: true, force: true });
      throw error;
    }
    return folder;
  });
}
