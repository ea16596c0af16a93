// Time, memory and disk at the size of MM-USED, on stand-in audio. It prints no score, since none would mean anything.
//   npx tsc -p benchmarks/scale && node dist-speed/scale/audio.js RECORDING [JOBS]
// RECORDING is any speech file. It is tiled to the length of each debate and cut at the corpus's real times. The
// speech features are random numbers. Needs a build, Linux, and 30 GB in the temporary folder, which is emptied after.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { extname, join } from 'node:path';
import { hostTensor } from '../../dist/base/host-tensor.js';
import { pieces, total } from '../../dist/base/lists.js';
import { formatBytes } from '../../dist/base/log.js';
import { Random } from '../../dist/base/random.js';
import { loadBenchmark } from '../../dist/corpora/load.js';
import { PARTS } from '../../dist/corpora/types.js';
import { describeEntry, entryFolder } from '../../dist/features/cache/entries.js';
import { listCache } from '../../dist/features/cache/inventory.js';
import { Shards } from '../../dist/features/cache/shards.js';
import { speechEncoderSource } from '../../dist/features/encoded.js';
import { formatCsv } from '../../dist/io/formats/csv.js';
import { MAMKIT, measure } from '../speed/measure.ts';

const [speech, jobs = '2'] = process.argv.slice(2);
const folder = mkdtempSync(join(tmpdir(), 'mamkit-scale-'));
const dataset = join(folder, 'tiled.csv');

async function tileRecordings(): Promise<void> {
  const [fold] = (await loadBenchmark({ dataset: 'mm-used', task: 'asd' })).folds;
  const rows = PARTS.flatMap((split) =>
    fold[split].map(({ id, label, group, utterances }) => ({ id, label, group, split, ...utterances[0].spans[0] })),
  );
  for (const [debate, spans] of Map.groupBy(rows, ({ group }) => group)) {
    const seconds = Math.max(...spans.map(({ end }) => Number(end))) + 60;
    const tile = ['-stream_loop', '-1', '-i', speech, '-t', `${seconds}`, '-c', 'copy', '-metadata', `title=${debate}`];
    execFileSync('ffmpeg', ['-v', 'error', ...tile, join(folder, debate + extname(speech))]);
  }
  const cells = rows.map(({ id, label, split, group, start, end }) => [
    id,
    label,
    split,
    group + extname(speech),
    start,
    end,
  ]);
  writeFileSync(dataset, formatCsv([['id', 'label', 'split', 'audio', 'start', 'end'], ...cells]));
  console.log(
    `${rows.length} clips, ${(total(rows.map(({ start, end }) => Number(end) - start)) / 3600).toFixed(1)} hours`,
  );
}

async function writeRandomShards(): Promise<void> {
  const source = speechEncoderSource('wav2vec2', -1);
  const utterances = (await loadBenchmark({ dataset })).examples.map((example) => example.utterances[0]);
  const keys = await source.content.keys(utterances);
  const random = new Random('scale');
  const noise = Float32Array.from({ length: 4000 * 768 }, () => 0.3 * random.normal());
  const sequences = utterances.map(({ spans: [{ start, end }] }, i) => {
    const frames = Math.max(1, Math.floor((Number(end) - start) * 50));
    return [keys[i], hostTensor('float32', noise.subarray(i, i + frames * 768), [frames, 768])] as const;
  });
  await describeEntry('random speech features', await source.version());
  const shards = new Shards(entryFolder(await source.version()));
  for (const piece of pieces(sequences, 75)) await shards.write(new Map(piece));
  await shards.refresh();
  shards.close();
}

async function report(what: string, args: string[]): Promise<void> {
  const cost = await measure(folder, [...MAMKIT, ...args, '--dataset', dataset, '--quiet']);
  const disk = total((await listCache()).map(({ bytes }) => bytes));
  const seconds = `${cost.seconds.toFixed(1)} s, ${cost.processorSeconds.toFixed(1)} s of processor`;
  console.log(`${what}: ${seconds}, ${formatBytes(cost.bytes)} of memory, cache ${formatBytes(disk)}`);
}

try {
  await tileRecordings();
  process.env.MAMKIT_HOME = join(folder, 'home');
  const extract = ['extract-features', '--features', 'mfcc', '--jobs', jobs];
  await report('spectral set', extract);
  await report('spectral set again', extract);
  await writeRandomShards();
  const model = ['--model', 'bilstm', '--input', 'audio', '--audio-features', 'wav2vec2', '--device', 'cpu'];
  await report('one epoch on unpooled speech features', ['train', ...model, '--set', 'epochs=1,audio_stride=1']);
} finally {
  rmSync(folder, { recursive: true, force: true });
}
