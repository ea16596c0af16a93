import { spawnSync } from 'node:child_process';
import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { hostTensor } from '../../src/base/host-tensor.ts';
import { toOnnx } from '../../src/engine/graph/onnx.ts';
import { input } from '../../src/engine/graph/tensor.ts';
import { openSession } from '../../src/engine/runtime/session.ts';
import { openAnalyser } from '../../src/features/spectral/set.ts';
import { spectrogram } from '../../src/features/spectral/stft.ts';
import { repository } from '../support/folders.ts';
import { expectLibrosa, librosa, SAME_SAMPLES } from './librosa.ts';
import { CPU, noise, spectralSet } from './support.ts';

test.each(librosa.synthetic)('the spectral set of $name is librosa’s at $rate Hz', async (expected) => {
  const { glide, hertz, hiss } = expected;
  let state = 1;
  const samples = Float32Array.from({ length: Math.floor(expected.rate / 2) }, (_, i) => {
    const time = i / expected.rate;
    state = (state * 48271) % 2147483647;
    const gliding = glide * Math.sin(2 * Math.PI * (300 + 900 * time) * time);
    return gliding + 0.3 * Math.sin(2 * Math.PI * hertz * time) + hiss * (state / 2147483647 - 0.5);
  });
  expectLibrosa(await spectralSet(samples, expected.rate), expected, SAME_SAMPLES);
});

test('every bin of every frame is the DFT of the windowed, zero-padded samples', async () => {
  const long = noise(7);
  const model = toOnnx({ power: spectrogram(input('samples', { dtype: 'float32', shape: [null] })) });
  const session = await openSession(model, CPU);
  await fc.assert(
    fc.asyncProperty(fc.nat(long.length), fc.nat(), fc.nat(1024), async (length, choice, bin) => {
      const outputs = await session.run({ samples: hostTensor('float32', long.subarray(0, length)) });
      const [power, [frames]] = [outputs.power.data, outputs.power.shape];
      const frame = choice % frames;
      let [re, im] = [0, 0];
      for (let i = 0; i < 2048; i++) {
        const at = frame * 512 - 1024 + i;
        const value = (at >= 0 && at < length ? long[at] : 0) * Math.sin((Math.PI * i) / 2048) ** 2;
        re += value * Math.cos((Math.PI * i * bin) / 1024);
        im += value * Math.sin((Math.PI * i * bin) / 1024);
      }
      expect(frames).toBe(1 + Math.floor(length / 512));
      expect(power[frame * 1025 + bin]).toBeAllClose(re ** 2 + im ** 2, 1e-9, 1e-6);
    }),
  );
  await session.close();
});

test('a clip does not depend on those analysed before or after it', async () => {
  const quiet = noise(0.04).map((sample) => sample / 1e5);
  const analyser = await openAnalyser(16000);
  const [, between] = await Promise.all([noise(1), quiet, noise(1, 2)].map(analyser.compute));
  await analyser.close();
  expect(between).toEqual(await spectralSet(quiet));
});

test('a program that exits while the threads are busy keeps its exit code', () => {
  const program = `import('./dist/features/threads/pool.js').then(async ({ onThreads }) => {
    const threads = await onThreads('features/spectral/set', 16000, 2);
    await Array.from({ length: 20 }, () => threads.compute(new Float32Array(1e6)))[2];
    process.exit(7);
  })`;
  const { status, stderr } = spawnSync(process.execPath, ['-e', program], { cwd: repository, encoding: 'utf8' });
  expect([status, stderr]).toEqual([7, '']);
});

test.each([0, 1, 640, 16000])('%i samples of silence give zeros', async (length) => {
  const { data } = await spectralSet(new Float32Array(length));
  expect(data).toBeAllClose(new Float32Array(45 * (1 + Math.floor(length / 512))), 1e-3);
});
