import { Worker } from 'node:worker_threads';
import { packagePath } from '../../base/package.ts';
import type { Sequence } from '../cache/extractor.ts';

interface Thread {
  readonly worker: Worker;
  /** A worker answers in order. */
  readonly waiting: { resolve(sequence: Sequence): void; reject(error: unknown): void }[];
}

/** Computes the spectral set on up to `count` threads, which start as the work piles up. */
export class SpectralThreads {
  readonly #threads: Thread[] = [];

  constructor(
    readonly count: number,
    readonly rate: number,
  ) {}

  #start(): Thread {
    const worker = new Worker(packagePath('dist/features/spectral/worker.js'), { workerData: { rate: this.rate } });
    const thread: Thread = { worker, waiting: [] };
    worker.on('message', (sequence) => thread.waiting.shift()?.resolve(sequence));
    worker.on('error', (error) => {
      this.#threads.splice(this.#threads.indexOf(thread), 1);
      for (const { reject } of thread.waiting) reject(error);
    });
    this.#threads.push(thread);
    return thread;
  }

  compute(samples: Float32Array): Promise<Sequence> {
    let [thread] = this.#threads.toSorted((a, b) => a.waiting.length - b.waiting.length);
    if (!thread || (thread.waiting.length && this.#threads.length < this.count)) thread = this.#start();
    thread.worker.postMessage(samples);
    return new Promise((resolve, reject) => thread.waiting.push({ resolve, reject }));
  }

  async close(): Promise<void> {
    await Promise.all(this.#threads.map(({ worker }) => worker.terminate()));
  }
}
