import { on } from 'node:events';
import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { withLatch } from './latch.ts';
import { openAnalyser } from './set.ts';

const [port, { rate, latch }] = [parentPort as MessagePort, workerData];
const analyser = await withLatch(latch, () => openAnalyser(rate));
for await (const [samples] of on(port, 'message')) {
  port.postMessage(await withLatch(latch, () => analyser.compute(samples)));
}
