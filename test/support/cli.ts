import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { repository, scratch } from './folders.ts';

/** Starts the built executable. `done` resolves with its exit code and output. */
export function start(args, { env = {}, cwd = scratch(), ...options } = {}) {
  const child = spawn(process.execPath, [join(repository, 'bin/mamkit.js'), ...args], {
    cwd,
    env: { ...process.env, ...env },
    ...options,
  });
  const output = { stdout: '', stderr: '' };
  for (const stream of ['stdout', 'stderr']) {
    child[stream].setEncoding('utf8').on('data', (text) => {
      output[stream] += text;
    });
  }
  const done = new Promise((resolve) => child.on('close', (code, signal) => resolve({ code, signal, ...output })));
  return { child, output, done };
}

export const mamkit = (args, options) => start(args, options).done;
