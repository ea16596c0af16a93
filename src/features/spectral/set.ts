import { type HostTensor, hostTensor } from '../../base/host-tensor.ts';
import { concat } from '../../graph/ops.ts';
import { input } from '../../graph/tensor.ts';
import { openSession } from '../../runtime/session.ts';
import { CLASSES, chroma, estimateTuning } from './chroma.ts';
import { MFCC_WIDTH, mfcc } from './mfcc.ts';
import { SHAPE_WIDTH, scanFrames, shape } from './shape.ts';
import { BINS, spectrogram } from './stft.ts';

export const SPECTRAL_WIDTH = SHAPE_WIDTH + CLASSES + MFCC_WIDTH;

/** Room for this many is kept, since fresh memory would cost a tenth of the whole analysis. */
const USUAL_FRAMES = 4096;

export interface Analyser {
  /** [frames, 45]: centroid, bandwidth, roll-off, 7 contrasts, 12 chroma and MFCC 2 to 24, as librosa defines them. */
  compute(samples: Float32Array): Promise<HostTensor<'float32'>>;
  close(): Promise<void>;
}

/** Computes the spectral set on this thread. */
export async function openAnalyser(rate: number): Promise<Analyser> {
  const { toOnnx } = await import('../../graph/onnx.ts');
  const power = input('power', { dtype: 'float32', shape: [null, BINS] });
  const tuning = input('tuning', { dtype: 'float32', shape: [] });
  const set = concat([shape(), chroma(power, tuning, rate), mfcc(power, rate)], 1);
  const session = await openSession(toOnnx({ set }), { device: 'cpu', threads: 1 });
  const reused = new Float32Array(USUAL_FRAMES * BINS);
  const analyse: Analyser['compute'] = async (samples) => {
    const clip = spectrogram(samples, reused);
    const outputs = await session.run({
      ...scanFrames(clip, rate),
      power: hostTensor('float32', clip.power, [clip.frames, BINS]),
      tuning: hostTensor('float32', [estimateTuning(clip, rate)], []),
    });
    return outputs.set as HostTensor<'float32'>;
  };
  // Clips share one buffer, so each waits for the one before it.
  let last: Promise<unknown> = Promise.resolve();
  return {
    compute(samples): ReturnType<Analyser['compute']> {
      const next = last.then(() => analyse(samples));
      last = next.catch(() => {});
      return next;
    },
    close: () => last.then(session.close),
  };
}
