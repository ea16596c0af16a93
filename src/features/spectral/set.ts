import { type HostTensor, hostZeros } from '../../base/host-tensor.ts';
import { CLASSES, chroma } from './chroma.ts';
import { MFCC_WIDTH, mfcc } from './mfcc.ts';
import { SHAPE_WIDTH, shape } from './shape.ts';
import { type Spectrogram, spectrogram } from './stft.ts';

export const SPECTRAL_WIDTH = SHAPE_WIDTH + CLASSES + MFCC_WIDTH;

const byRate = new Map<number, ((clip: Spectrogram) => Float32Array)[]>();

/** [frames, 45]: centroid, bandwidth, roll-off, 7 contrasts, 12 chroma and MFCC 2 to 24, as librosa defines them. */
export function spectralSet(samples: Float32Array, rate: number): HostTensor<'float32'> {
  const families = byRate.get(rate) ?? [shape(rate), chroma(rate), mfcc(rate)];
  byRate.set(rate, families);
  const clip = spectrogram(samples);
  const set = hostZeros('float32', [clip.frames, SPECTRAL_WIDTH]);
  let firstColumn = 0;
  for (const family of families) {
    const values = family(clip);
    const width = values.length / clip.frames;
    for (let frame = 0; frame < clip.frames; frame++) {
      for (let i = 0; i < width; i++) set.data[frame * SPECTRAL_WIDTH + firstColumn + i] = values[frame * width + i];
    }
    firstColumn += width;
  }
  return set;
}
