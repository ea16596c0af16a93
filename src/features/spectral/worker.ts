import { parentPort, workerData } from 'node:worker_threads';
import { openAnalyser } from './set.ts';

const analyser = await openAnalyser(workerData.rate);
parentPort?.on('message', async (samples: Float32Array) => parentPort?.postMessage(await analyser.compute(samples)));
