import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { cut, joinSamples } from '../../../src/io/audio/cut.ts';
import { decode, duration } from '../../../src/io/audio/decode.ts';
import { decodeShortFiles } from '../../../src/io/audio/short-files.ts';
import { writeWav } from '../../../src/io/audio/write.ts';
import { repository, scratch } from '../../support/folders.ts';

async function collect(items) {
  const all = [];
  for await (const item of items) all.push(item);
  return all;
}

const samplesOf = async (path, rate = 16000) => joinSamples(await collect(decode(path, rate)));

function synthesise(name, source, ...options) {
  const path = join(scratch(), name);
  execFileSync('ffmpeg', ['-v', 'error', '-f', 'lavfi', '-i', source, ...options, path]);
  return path;
}

test('a written clip decodes to the same samples, whatever its name', async () => {
  const samples = Float32Array.from({ length: 100_001 }, (_, i) => ((i * 37) % 60_000) / 32768 - 0.9375);
  const path = join(scratch(), '-y http:a b%d.wav');
  await writeWav(path, samples, 16000);
  expect(Buffer.from((await samplesOf(path)).buffer).equals(Buffer.from(samples.buffer))).toBe(true);
  expect(await duration(path)).toBeCloseTo(6.25, 2);
});

test.each([8000, 48000])('stereo at %i Hz becomes the mean of its channels, without delay', async (rate) => {
  const path = synthesise('stereo.wav', `aevalsrc=0.8*sin(2*PI*440*t)|0.2*sin(2*PI*440*t):s=${rate}:d=0.5`);
  const samples = await samplesOf(path);
  expect(samples.length).toBe(8000);
  const expected = Float32Array.from(samples, (_, i) => 0.5 * Math.sin((2 * Math.PI * 440 * i) / 16000));
  expect(samples.subarray(500, 7500)).toBeAllClose(expected.subarray(500, 7500), 1e-3);
});

const largestGap = (a, b) => a.reduce((most, value, i) => Math.max(most, Math.abs(value - b[i])), 0);

test('stereo in opposite phase gives the speech, alone and among other short files', async () => {
  const paths = ['speech', 'speech-opposite-phase'].map((name) =>
    join(repository, `test/fixtures/faults/${name}.flac`),
  );
  const [speech, opposite] = [await samplesOf(paths[0]), await samplesOf(paths[1])];
  expect(opposite.length).toBe(speech.length);
  expect(largestGap(opposite, speech)).toBeLessThan(1e-4);
  expect(largestGap((await decodeShortFiles(paths, 16000)).get(paths[1]), opposite)).toBe(0);
});

test('only the stretch in opposite phase is mended, and quiet stereo stays the mean', async () => {
  const [tone, other] = ['sin(2*PI*440*t)', 'sin(2*PI*300*t)'];
  const gains = (first, second, third) => `if(lt(t\\,10)\\,${first}\\,if(lt(t\\,15)\\,${second}\\,${third}))`;
  const left = gains(`0.5*${tone}`, `0.5*${tone}`, `0.01*${tone}`);
  const right = gains(`0.5*${tone}`, `-0.49*${tone}`, `0.01*${other}`);
  const samples = await samplesOf(synthesise('part.wav', `aevalsrc=${left}|${right}:s=16000:d=21`));
  const expected = Float32Array.from({ length: 21 * 16000 }, (_, i) => {
    const [a, b] = [440, 300].map((hertz) => Math.sin((2 * Math.PI * hertz * i) / 16000));
    return i < 160_000 ? 0.5 * a : i < 240_000 ? 0.495 * a : 0.005 * (a + b);
  });
  expect(largestGap(expected, samples)).toBeLessThan(1e-4);
});

test.each([
  ['mkv', ['0', 'default'], 0.5],
  ['mov', ['0', 'default'], 0.5],
  ['mkv', ['default', 'default'], 0.25],
])('a %s file with tracks marked %j gives the one that a player plays', async (format, [first, second], value) => {
  const tracks = 'aevalsrc=0.25:s=16000:d=0.1[out0];aevalsrc=0.5|0.5:s=16000:d=0.1[out1]';
  const marks = ['-disposition:a:0', first, '-disposition:a:1', second];
  const path = synthesise(`two.${format}`, tracks, '-map', '0', '-c:a', 'pcm_s16le', ...marks);
  expect((await samplesOf(path))[800]).toBeCloseTo(value, 3);
  const together = await decodeShortFiles([path, synthesise('other.wav', 'sine=d=0.1')], 16000);
  expect((together.get(path) ?? (await samplesOf(path)))[800]).toBeCloseTo(value, 3);
});

test('stereo that is cut off serves the spans that it holds', async () => {
  const path = synthesise('stereo.flac', 'aevalsrc=0.5*sin(999*t)|-0.5*sin(999*t):s=16000:d=4');
  const bytes = readFileSync(path);
  writeFileSync(path, bytes.subarray(0, bytes.length >> 1));
  const spans = [1, null].map((end) => ({ start: 0, end }));
  const [inside, whole] = await collect(cut(path, spans, 16000));
  expect(Math.max(...inside.samples)).toBeCloseTo(0.5, 2);
  expect(whole.problem).toMatch(/is cut off after/);
});

test('nine channels in no known layout are mixed too', async () => {
  const samples = await samplesOf(synthesise('array.wav', 'aevalsrc=0.9|0|0|0|0|0|0|0|0:s=16000:d=0.1'));
  expect(samples).toBeAllClose(new Float32Array(1600).fill(0.1), 1e-4);
});

test('a sound track that starts late keeps the times of its film', async () => {
  const film = 'aevalsrc=0.5:s=16000:d=1,asetpts=PTS+1/TB[out0];color=s=16x16:d=2[out1]';
  const samples = await samplesOf(synthesise('late.mkv', film, '-c:a', 'flac', '-c:v', 'mpeg4'));
  expect([samples.length, samples[15_000], samples[17_000]]).toBeAllClose([32_000, 0, 0.5], 1e-3);
});

test('a film gives its sound, even when the picture outlasts it', async () => {
  const path = synthesise('film.mkv', 'sine=d=1[out0];color=s=16x16:d=3[out1]', '-c:a', 'flac', '-c:v', 'mpeg4');
  expect((await samplesOf(path)).length).toBe(16000);
});

test.each(['wav', 'flac', 'mp3', 'opus', 'webm'])(
  'half of a %s file is cut off, but serves the spans that it holds',
  async (format) => {
    const path = synthesise(`noise.${format}`, 'anoisesrc=d=4.5:r=16000:seed=1');
    const bytes = readFileSync(path);
    writeFileSync(path, bytes.subarray(0, bytes.length >> 1));
    const spans = [
      { start: 0, end: 1 },
      { start: 0, end: null },
    ];
    const [inside, whole] = await collect(cut(path, spans, 16000));
    expect(inside.samples.length).toBe(16000);
    expect(whole.problem).toMatch(/is cut off after [12]\.\d\d s/);
  },
);

test('a WAV file written to a pipe, whose header has no length, is whole', async () => {
  const path = join(scratch(), 'piped.wav');
  writeFileSync(path, execFileSync('ffmpeg', ['-v', 'error', '-f', 'lavfi', '-i', 'sine=d=1', '-f', 'wav', '-']));
  expect((await samplesOf(path)).length).toBe(16000);
  expect(await duration(path)).toBe(1);
});

test('files that hold no sound are named', async () => {
  const path = join(scratch(), 'a.wav');
  await expect(samplesOf(path)).rejects.toThrow('a.wav does not exist');
  writeFileSync(path, '');
  await expect(samplesOf(path)).rejects.toThrow('a.wav is empty');
  writeFileSync(path, '<html>Not found</html>');
  await expect(samplesOf(path)).rejects.toThrow('a.wav cannot be decoded');
  await writeWav(path, new Float32Array(0), 16000);
  await expect(samplesOf(path)).rejects.toThrow('a.wav holds no sound');
  await expect(duration(synthesise('mute.avi', 'color=s=16x16:d=1'))).rejects.toThrow('has no sound track');
});

test('spans are exact to the sample, however they overlap and however the stream is divided', async () => {
  const position = fc.integer({ min: 0, max: 199 });
  const span = fc.tuple(position, fc.option(position));
  await fc.assert(
    fc.asyncProperty(fc.array(span, { minLength: 1 }), fc.integer({ min: 1, max: 250 }), async (pairs, size) => {
      const ramp = Float32Array.from({ length: 200 }, (_, i) => i);
      const blocks = Array.from({ length: Math.ceil(200 / size) }, (_, i) => ramp.subarray(i * size, (i + 1) * size));
      const bounds = pairs.map(([a, b]) => (b === null ? [a, null] : [Math.min(a, b), Math.max(a, b)]));
      const spans = bounds.map(([first, last]) => ({ start: first / 100, end: last === null ? null : last / 100 }));
      const cuts = (await collect(cut('ramp', spans, 100, blocks))).sort((a, b) => a.index - b.index);
      expect(cuts.map(({ samples }) => samples)).toEqual(bounds.map(([first, last]) => ramp.slice(first, last ?? 200)));
    }),
  );
});

test('a span may overshoot the end by rounding, and no more', async () => {
  const spans = [
    { start: 0.5, end: 1.1 },
    { start: 0.5, end: 2 },
    { start: 1.1, end: null },
  ];
  const cuts = await collect(cut('a.wav', spans, 100, [new Float32Array(100)]));
  const [rounded, past, beyond] = cuts.sort((a, b) => a.index - b.index);
  expect(rounded.samples.length).toBe(50);
  expect(past.problem).toMatch('a.wav ends at 1.00 s, but the span reaches 2.00 s');
  expect(beyond.problem).toMatch('reaches 1.10 s');
});
