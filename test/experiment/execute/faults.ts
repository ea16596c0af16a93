import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from '@jest/globals';
import { sha256 } from '../../../src/base/hash.ts';
import { Random } from '../../../src/base/random.ts';
import { readSafetensors } from '../../../src/io/formats/safetensors.ts';
import { mamkit, start } from '../../support/cli.ts';
import { repository, scratch } from '../../support/folders.ts';

/** A working directory that also holds its own cache. */
export function place(env = {}) {
  const cwd = scratch();
  return { cwd, env: { MAMKIT_HOME: join(cwd, 'home'), ...env } };
}

export function filesIn(folder, pattern) {
  const names = existsSync(folder) ? readdirSync(folder, { recursive: true }) : [];
  return names.filter((name) => pattern.test(name)).map((name) => join(folder, name));
}

const finishedFiles = (cwd) =>
  filesIn(cwd, /(run\.json|\.csv|\.safetensors)$/).filter((path) => !/\.partial|\.unfinished/.test(path));

/** A shard may be merged into another, so only its keys must last. */
const stampsOf = (path) =>
  /^[0-9a-f]{64}\./.test(basename(path))
    ? Object.keys(readSafetensors(path).tensors).map((key) => `${dirname(path)} ${key}`)
    : `${path} ${statSync(path).mtimeMs}`;

/** The hash of every run's predictions. */
export function predictionsIn(cwd) {
  const paths = finishedFiles(cwd).filter((path) => basename(path) === 'predictions.csv');
  return Object.fromEntries(paths.map((path) => [basename(dirname(path)), sha256(readFileSync(path))]));
}

/** The table and predictions of a command that must succeed. */
export async function outcome(args, where) {
  const { code, stdout, stderr } = await mamkit(args, where);
  expect(code === 0 ? '' : stderr || `exit code ${code}`).toBe('');
  return { stdout, predictions: predictionsIn(where.cwd) };
}

/** Runs mamkit under `wrapper`, such as strace. */
export function under(wrapper, args, { cwd, env }) {
  const [program, ...rest] = [...wrapper, process.execPath, join(repository, 'bin/mamkit.js'), ...args];
  return spawnSync(program, rest, { cwd, env: { ...process.env, ...env }, encoding: 'utf8' });
}

export function flipByte(path) {
  const bytes = readFileSync(path);
  bytes[bytes.length - 999] ^= 0x40;
  writeFileSync(path, bytes);
}

export async function until(condition) {
  while (!(await condition())) await sleep(20);
}

/**
 * Kills the command and its workers `kills` times, at random moments, starting afresh whenever it gets to its end.
 * No finished file may be lost or written again, and every end must equal the undisturbed one.
 */
export async function survivesKills(kills, args, { env = {}, result = (where) => outcome(args, where) } = {}) {
  const began = performance.now();
  const undisturbed = await result(place(env));
  const duration = performance.now() - began;
  const random = new Random(...args);
  let [where, finished] = [place(env), []];
  const stamps = () => finishedFiles(where.cwd).flatMap(stampsOf);
  for (let killed = 0; killed < kills;) {
    const { child, done } = start(args, { ...where, detached: true });
    const timer = setTimeout(() => child.exitCode ?? process.kill(-child.pid, 'SIGKILL'), random.uniform() * duration);
    const { code, signal, stderr } = await done;
    clearTimeout(timer);
    expect(signal || code === 0 ? '' : stderr).toBe('');
    const before = finished;
    finished = stamps();
    expect(finished).toEqual(expect.arrayContaining(before));
    if (signal) killed++;
    if (signal && killed < kills) continue;
    expect(await result(where)).toEqual(undisturbed);
    expect(stamps()).toEqual(expect.arrayContaining(finished));
    [where, finished] = [place(env), []];
  }
}
