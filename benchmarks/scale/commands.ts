// Times each command, and the same work through the library, on a small input and on ten times the usual one.
//   npx tsc -p benchmarks/scale && node dist-speed/scale/commands.js RECORDING TRANSCRIPT [small] [ROW...]
// The recording is a few minutes of speech: over 6 for align-long, as `align` ignores phrases that recur 200 times.
// Needs a build, Linux, and 6 GB in the temporary folder. The parquet row needs pandas in $PYTHON.
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { extname, join, resolve } from 'node:path';
import { capacity } from '../../dist/base/capacity.js';
import { pieces, range } from '../../dist/base/lists.js';
import { packagePath } from '../../dist/base/package.js';
import { loadBenchmark } from '../../dist/corpora/load.js';
import { PARTS } from '../../dist/corpora/types.js';
import { duration } from '../../dist/io/audio/decode.js';
import { formatCsv } from '../../dist/io/formats/csv.js';
import { type Cost, MAMKIT, measure } from '../speed/measure.ts';
import { serveHub } from './hub.ts';

const SIZES = {
  small: { rows: 2700, recipes: 3, tiles: 1, minutes: 24, megabytes: 44, times: 1 },
  large: { rows: 270_000, recipes: 290, tiles: 25, minutes: 600, megabytes: 4400, times: 10 },
};
/** With five folds, a recipe has about as many runs as a row of the 2024 table. */
const SEEDS = range(13);

type Size = (typeof SIZES)['small'];

const [speech, transcript] = process.argv.slice(2, 4).map((path) => resolve(path));
const onlySmall = process.argv[4] === 'small';
const wanted = process.argv.slice(onlySmall ? 5 : 4);
const recording = `tiled${extname(speech)}`;
const [fold] = (await loadBenchmark({ dataset: 'mm-used', task: 'asd' })).folds;
const sentences = PARTS.flatMap((split) => fold[split].map((example) => ({ ...example, split })));

interface Row {
  /** Makes what the timed work needs, and may give variables for it. */
  readonly prepare?: (size: Size) => Promise<object | undefined> | undefined;
  readonly command: string;
  /** An expression over the library's names. */
  readonly library?: string;
}

function mamkit(words: string): string {
  return execFileSync(process.execPath, [MAMKIT[1], ...words.split(' '), '--quiet'], { encoding: 'utf8' }).trim();
}

/** Each copy of MM-USED gets a word of its own, so that no row repeats. */
function writeCorpus(rows: number, file = 'corpus.csv'): undefined {
  const stride = Math.max(1, Math.floor(sentences.length / rows));
  const cells = range(rows).map((i) => {
    const copy = Math.floor(i / sentences.length);
    const { utterances, label, group, split } = sentences[(i * stride) % sentences.length];
    return [`${utterances[0].text} r${copy}`, label, `${group}-${copy}`, split];
  });
  writeFileSync(file, formatCsv([['text', 'label', 'group', 'split'], ...cells]));
}

function predictRow(model: string, options: string): Row {
  return {
    async prepare() {
      const run = mamkit(`train --dataset mm-used --task asd --model ${model} --results trained ${options}`.trim());
      return { RUN: run };
    },
    command: 'predict $RUN corpus.csv',
    library: `predict(process.env.RUN, { file: 'corpus.csv' })`,
  };
}

function alignRow(count: (size: Size) => Promise<number>): Row {
  return {
    async prepare(size) {
      const tiles = await count(size);
      const repeats = ['-stream_loop', `${tiles - 1}`];
      execFileSync('ffmpeg', ['-y', '-v', 'error', ...repeats, '-i', speech, '-c', 'copy', recording]);
      writeFileSync('tiled.txt', `${readFileSync(transcript, 'utf8').trim()}\n`.repeat(tiles));
      return {};
    },
    command: `align --audio ${recording} --transcript tiled.txt`,
  };
}

/** Clips of 4 s, cut from the recording, which is repeated as often as they need. */
function extractRow(features: string, fewest: number): Row {
  return {
    async prepare({ times }) {
      const tile = ['-stream_loop', '-1', '-i', speech, '-t', `${4 * fewest * times + 1}`, '-c', 'copy', recording];
      execFileSync('ffmpeg', ['-y', '-v', 'error', ...tile]);
      const cells = range(fewest * times).map((i) => [recording, 4 * i, 4 * i + 4, i % 2]);
      writeFileSync('clips.csv', formatCsv([['audio', 'start', 'end', 'label'], ...cells]));
      return {};
    },
    command: `extract-features --dataset clips.csv --features ${features} --device cpu`,
    library: `extractFeatures({ dataset: 'clips.csv', features: ['${features}'] }, { device: 'cpu', threads: ${capacity().cores} })`,
  };
}

function trainRow(dataset: string, model: string, prepare?: Row['prepare']): Row {
  return {
    prepare,
    command: `train --dataset ${dataset} --model ${model} --results fresh/runs`,
    library: `train({ dataset: '${dataset}', model: '${model}', results: 'fresh/runs' })`,
  };
}

/** MM-USED's sentences as CoNLL columns, in which each argumentative sentence is a span. */
function writeTagged({ times }: Size): undefined {
  const linesOf = ({ utterances: [{ text }], label }: (typeof sentences)[0]): string[] =>
    (text.match(/\S+/g) ?? []).map((word, i) => `${word} ${label ? (i ? 'I' : 'B') : 'O'}\n`);
  const documents = pieces(sentences.slice(0, 300 * times), 10).map((some) => some.flatMap(linesOf).join(''));
  writeFileSync('words.conll', documents.join('\n'));
}

function writeParquet({ times }: Size): undefined {
  writeCorpus(27_000 * times, 'rows.csv');
  const script = "import pandas; pandas.read_csv('rows.csv').to_parquet('rows.parquet')";
  execFileSync(process.env.PYTHON ?? 'python3', ['-c', script]);
}

let hub: Awaited<ReturnType<typeof serveHub>> | undefined;

const ROWS: Record<string, Row> = {
  'download-corpus': { command: 'download --dataset mm-used', library: `obtainDataset('mm-used')` },
  'download-weights': {
    async prepare({ megabytes }) {
      hub?.close();
      hub = await serveHub(megabytes);
      writeFileSync('suite.yaml', 'recipes: { tuned: { model: bert, text_features: local/model, fine_tune: all } }');
      return { HF_ENDPOINT: hub.url, HF_HUB_CACHE: 'fresh/hub' };
    },
    command: 'download --dataset mm-used --task asd --suite suite.yaml',
  },
  inspect: {
    command: 'inspect --dataset corpus.csv',
    library: `inspect(await loadBenchmark({ dataset: 'corpus.csv' }))`,
  },
  parquet: {
    prepare: writeParquet,
    command: 'inspect --dataset rows.parquet',
    library: `inspect(await loadBenchmark({ dataset: 'rows.parquet' }))`,
  },
  prosody: extractRow('prosody', 150),
  whisper: extractRow('whisper', 50),
  train: trainRow('corpus.csv', 'linear'),
  'zero-shot': trainRow('few.csv', 'zero-shot', ({ times }) => writeCorpus(60 * times, 'few.csv')),
  spans: trainRow('words.conll', 'bilstm', writeTagged),
  stack: {
    prepare: ({ times }) => writeCorpus(2700 * times, 'stacked.csv'),
    command: 'train --dataset stacked.csv --model linear --set stack=5 --results fresh/runs',
    library: `train({ dataset: 'stacked.csv', model: 'linear', set: { stack: 5 }, results: 'fresh/runs' })`,
  },
  tune: {
    prepare: async () => void writeFileSync('space.yaml', 'c: [0.3, 1]'),
    command: 'tune --dataset corpus.csv --model linear --space space.yaml --results fresh/runs',
    library: `tune({ dataset: 'corpus.csv', model: 'linear', space: 'space.yaml', results: 'fresh/runs' })`,
  },
  'predict-linear': predictRow('linear', ''),
  'predict-bilstm': predictRow('bilstm', '--set epochs=1'),
  'predict-page': {
    prepare(size) {
      writeCorpus(2700 * size.times, 'page.csv');
      return predictRow('linear', '').prepare?.(size);
    },
    command: 'predict $RUN page.csv --output page.html',
    library: `predictPage(process.env.RUN, { file: 'page.csv' })`,
  },
  report: {
    async prepare({ recipes }) {
      const cells = sentences.slice(0, 500).map(({ utterances, label }) => [utterances[0].text, label]);
      writeFileSync('few.csv', formatCsv([['text', 'label'], ...cells]));
      const entries = range(recipes).map((i) => [`random-${i}`, { model: 'random' }]);
      writeFileSync('suite.yaml', JSON.stringify({ keep_weights: false, recipes: Object.fromEntries(entries) }));
      mamkit(`bench --dataset few.csv --suite suite.yaml --seeds ${SEEDS} --results grid --output grid.csv`);
      console.error(`${readdirSync('grid').length} runs`);
      return {};
    },
    command: 'report grid',
    library: `render(summarise(await readResults(['grid'])), 'table')`,
  },
  align: {
    ...alignRow(async ({ tiles }) => tiles),
    library: `align({ audio: '${recording}', transcript: 'tiled.txt' })`,
  },
  'align-long': alignRow(async ({ minutes }) => Math.ceil((60 * minutes) / (await duration(speech)))),
};

function show({ seconds, bytes }: Cost): string {
  return `${seconds.toFixed(1)} s, ${(bytes / 1e9).toFixed(2)} GB`;
}

/** Both ways start from an empty cache. */
async function time({ prepare, command, library }: Row, size: Size): Promise<string[]> {
  const variables: Record<string, string> = { ...(await prepare?.(size)), MAMKIT_HOME: 'fresh/home' };
  const words = command.split(' ').map((word) => (word === '$RUN' ? variables.RUN : word));
  const program = `const m = await import('${packagePath('dist/index.js')}'); Object.assign(globalThis, m);
    setQuiet(true); await ${library};`;
  const ways = [[...MAMKIT, ...words, '--quiet'], ...(library ? [[process.execPath, 'program.mjs']] : [])];
  writeFileSync('program.mjs', program);
  const shown = ['', ''];
  for (const [i, args] of ways.entries()) {
    shown[i] = show(await measure(process.cwd(), args, variables));
    rmSync('fresh', { recursive: true, force: true });
  }
  return shown;
}

const folder = mkdtempSync(join(tmpdir(), 'mamkit-scale-'));
try {
  for (const [name, size] of Object.entries(SIZES).slice(0, onlySmall ? 1 : 2)) {
    mkdirSync(join(folder, name));
    process.chdir(join(folder, name));
    writeCorpus(size.rows);
    for (const row of wanted.length ? wanted : Object.keys(ROWS)) {
      console.log(`| ${[row, name, ...(await time(ROWS[row], size))].join(' | ')} |`);
    }
  }
} finally {
  hub?.close();
  rmSync(folder, { recursive: true, force: true });
}
