import { parentPort, workerData } from 'node:worker_threads';
import { spectralSet } from './set.ts';

parentPort?.on('message', (samples: Float32Array) => parentPort?.postMessage(spectralSet(samples, workerData.rate)));
