import { execFile } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { packagePath } from '../../dist/base/package.js';

export const EXECUTABLE = packagePath('bin/mamkit.js');

export interface Cost {
  readonly seconds: number;
  /** With that of ffmpeg and the workers. */
  readonly processorSeconds: number;
  /** The largest resident size of any Node process. */
  readonly bytes: number;
}

/** A worker is ended by a signal, so each process also reports while it runs. */
const PEAK_HOOK = `const note = () => require('fs').appendFileSync(__dirname + '/peaks.txt', process.resourceUsage().maxRSS + ' ');
process.on('exit', note);
setInterval(note, 500).unref();`;

/** Runs Node with these arguments in `folder`, and discards its output. */
export async function measure(folder: string, args: readonly string[], variables = {}): Promise<Cost> {
  const [hook, peaks] = ['peak.cjs', 'peaks.txt'].map((name) => join(folder, name));
  writeFileSync(hook, PEAK_HOOK);
  writeFileSync(peaks, '');
  const script = 'TIMEFORMAT="times %R %U %S"; time "$@" > /dev/null';
  const env = { ...process.env, ...variables, NODE_OPTIONS: `--require "${hook}"` };
  const command = ['-c', script, 'bash', process.execPath, ...args];
  const { stderr: log } = await promisify(execFile)('bash', command, { env, cwd: folder });
  const [seconds, user, system] = log
    .slice(log.lastIndexOf('times ') + 'times '.length)
    .split(' ')
    .map(Number);
  const bytes = 1024 * Math.max(...readFileSync(peaks, 'utf8').split(' ').map(Number));
  return { seconds, processorSeconds: user + system, bytes };
}
