import { packagePath } from '../../base/package.ts';
import { prepareEnvironment } from '../../engine/runtime/session.ts';
import type { Frames } from '../cache/extractor.ts';

export interface Analyser {
  /** May take over the samples' memory. */
  compute(samples: Float32Array): Promise<Frames>;
  close(): Promise<void>;
}

export interface ThreadData {
  readonly module: string;
  readonly rate: number;
  /** Shared cells: how many clips the threads are working on, and whether they may begin another. */
  readonly gate: Readonly<Record<'busy' | 'closed', Int32Array>>;
}

/** Threads must not run dry while the main thread writes a shard. */
const CLIPS_QUEUED = 8;

/** Runs `openAnalyser(rate)` of a module, such as `features/spectral/set`, on each of `threads` threads. */
export async function onThreads(module: string, rate: number, threads: number): Promise<Analyser> {
  const { Piscina } = await import('piscina');
  prepareEnvironment();
  const gate = { busy: new Int32Array(new SharedArrayBuffer(4)), closed: new Int32Array(new SharedArrayBuffer(4)) };
  const pool = new Piscina({
    filename: packagePath('dist/features/threads/worker.js'),
    workerData: { module, rate, gate } satisfies ThreadData,
    minThreads: threads,
    maxThreads: threads,
    concurrentTasksPerWorker: CLIPS_QUEUED,
    recordTiming: false,
  });
  // Stopping a thread inside ONNX Runtime aborts the process, and the program that uses us may exit at any moment.
  const halt = (): void => {
    process.off('exit', halt);
    Atomics.store(gate.closed, 0, 1);
    while (Atomics.load(gate.busy, 0)) Atomics.wait(gate.closed, 0, 1, 1);
  };
  process.on('exit', halt);
  return {
    compute: (samples) => pool.run(Piscina.move(samples)),
    close(): Promise<void> {
      halt();
      return pool.destroy();
    },
  };
}
