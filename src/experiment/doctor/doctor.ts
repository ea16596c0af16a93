import { spawnSync } from 'node:child_process';
import { rm, statfs } from 'node:fs/promises';
import { capacity, visibleGpus } from '../../base/capacity.ts';
import { errorCode, explain, Failure } from '../../base/errors.ts';
import { hostTensor } from '../../base/host-tensor.ts';
import { range } from '../../base/lists.ts';
import { formatBytes } from '../../base/log.ts';
import { toOnnx } from '../../engine/graph/onnx.ts';
import { conv, matmul } from '../../engine/graph/ops.ts';
import { input } from '../../engine/graph/tensor.ts';
import { cudaProblem, findCudnn, linkedLibraries } from '../../engine/runtime/cuda.ts';
import type { Device } from '../../engine/runtime/device.ts';
import { loadRuntime, withSession } from '../../engine/runtime/session.ts';
import { homePath } from '../../io/files/environment.ts';
import { writeAtomically } from '../../io/files/files.ts';
import { describeYtDlp } from '../../io/net/youtube.ts';

const LEAST_FREE_BYTES = 1e9;

export interface Finding {
  readonly name: string;
  /** `absent` is for what only some users need. */
  readonly status: 'ok' | 'absent' | 'failed';
  /** What was found, or the cause and the remedy. */
  readonly detail: string;
}

/** Says what it found, or throws the cause and the remedy. */
type Check = () => string | Promise<string>;

function node(): string {
  if (Number.parseInt(process.versions.node, 10) >= 26) return process.version;
  throw new Failure(`${process.version} is too old; install Node 26 or newer`);
}

function ffmpeg(): string {
  const { status, stdout } = spawnSync(process.env.FFMPEG_PATH || 'ffmpeg', ['-version'], { encoding: 'utf8' });
  if (status !== 0) {
    throw new Failure('not found; run `sudo apt install ffmpeg` or `brew install ffmpeg`, or set FFMPEG_PATH');
  }
  return stdout.split(/ Copyright|\n/)[0].trim();
}

async function cache(): Promise<string> {
  const trial = homePath(`doctor-${process.pid}`);
  await writeAtomically(trial, 'trial').catch((error) => {
    throw new Failure(`cannot write to ${homePath()} (${errorCode(error)}); point MAMKIT_HOME at a writable folder`);
  });
  await rm(trial);
  const { bavail, bsize } = await statfs(homePath());
  const found = `${homePath()}, ${formatBytes(bavail * bsize)} free`;
  if (bavail * bsize < LEAST_FREE_BYTES) throw new Failure(`${found}; free some space, or set MAMKIT_HOME`);
  return found;
}

/** A product needs cuBLAS and a convolution cuDNN, so both are tried. */
async function compute(device: Device): Promise<void> {
  const x = input('x', { dtype: 'float32', shape: [1, 1, 2, 2] });
  const feeds = { x: hostTensor('float32', [1, 2, 3, 4], [1, 1, 2, 2]) };
  const model = toOnnx({ y: conv(matmul(x, x), x) });
  const { y } = await withSession(model, { device, threads: 1 }, (session) => session.run(feeds));
  if (y.data[0] !== 160) throw new Failure(`${device} computed ${y.data[0]} in place of 160; reinstall mamkit`);
}

async function runtime(): Promise<string> {
  await compute('cpu');
  return (await loadRuntime()).env.versions.common;
}

function machine(): string {
  const { cores, bytes } = capacity();
  return `${cores} core(s), ${formatBytes(bytes)} of memory, ${visibleGpus()} GPU(s)`;
}

function provider(): string {
  const problem = cudaProblem();
  if (problem) throw new Failure(problem);
  return `links ${linkedLibraries()
    .map(({ name }) => name)
    .join(', ')}`;
}

function cudnn(): string {
  const found = findCudnn();
  if (found) return found;
  throw new Failure(
    'not found; speech encoders and m-argnet need cuDNN 9 on a GPU: install it, or add its folder to LD_LIBRARY_PATH',
  );
}

async function examine(name: string, needed: boolean, check: Check): Promise<Finding> {
  try {
    return { name, status: 'ok', detail: await check() };
  } catch (error) {
    return { name, status: needed ? 'failed' : 'absent', detail: explain(error).split('\n')[0] };
  }
}

/** Checks this installation. It uses no network. */
export async function diagnose(): Promise<Finding[]> {
  const checks: [string, boolean, Check][] = [
    ['Node', true, node],
    ['ONNX Runtime', true, runtime],
    ['machine', true, machine],
    ['cache', true, cache],
    ['ffmpeg', true, ffmpeg],
    ['yt-dlp', false, describeYtDlp],
    ['CUDA provider', false, provider],
    ['cuDNN', false, cudnn],
  ];
  for (const gpu of range(cudaProblem() ? 0 : visibleGpus())) {
    checks.push([`cuda:${gpu}`, true, () => compute(`cuda:${gpu}`).then(() => 'computes correctly')]);
  }
  const findings = [];
  for (const check of checks) findings.push(await examine(...check));
  return findings;
}
