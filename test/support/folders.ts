import { existsSync, mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

export const repository = fileURLToPath(new URL('../..', import.meta.url));

export const scratchRoot = mkdtempSync(join(tmpdir(), 'mamkit-test-'));

/** A new empty folder, removed when the test file ends. */
export const scratch = () => mkdtempSync(join(scratchRoot, 'x-'));

/** A path in the folder of real data that the `data` and `long` tiers read. */
export function realData(...parts) {
  const root = resolve(repository, process.env.MAMKIT_TEST_DATA ?? '../shared');
  if (!existsSync(root)) throw new Error(`this tier needs the real data in ${root}; set MAMKIT_TEST_DATA`);
  return join(root, ...parts);
}
