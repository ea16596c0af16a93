import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { scratch } from './folders.ts';

/** Writes files into a new folder, and returns the path of the first. */
export function written(files) {
  const folder = scratch();
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return join(folder, Object.keys(files)[0]);
}

export const classCounts = (examples, classes) =>
  classes.map((_, index) => examples.filter(({ label }) => label === index).length);

/** The class counts of a fold's train, validation and test parts. */
export const foldCounts = ({ train, validation, test }, classes) =>
  [train, validation, test].map((part) => classCounts(part, classes));
