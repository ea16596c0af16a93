// Times mamkit beside its Python peers. docs/performance.md gives the method.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Argument, program } from 'commander';
import { formatBytes, note } from '#mamkit/base/log.js';
import { packagePath } from '#mamkit/base/package.js';
import { capacity } from '#mamkit/experiment/machine/capacity.js';
import { type Corpus, type Job, type Measurement, type Side, UPDATE } from './job.ts';
import { type Context, ROWS, type Row } from './rows.ts';
import { sample } from './sample.ts';

const SIDES: readonly Side[] = ['mamkit', 'peer', 'tuned'];
const HEADER = [
  'Work',
  'Per',
  'mamkit',
  'Peer',
  'Speed-up',
  'Tuned peer',
  'Speed-up',
  'Peak memory: mamkit, peer, tuned',
];

program
  .addArgument(new Argument('[rows...]', 'default: all').choices(ROWS.map(({ name }) => name)))
  .option('--python <path>', 'an interpreter with peers/requirements.txt installed', 'python3')
  .option('--audio <file>', 'a recording of speech, for the rows on audio features')
  .option('--scale <factor>', 'multiplies the number of updates, sentences and clips', Number, 1)
  .parse();
const { python, audio, scale } = program.opts();
const rows = ROWS.filter(({ name }) => program.args.length === 0 || program.args.includes(name));
if (!audio && rows.some(({ needsAudio }) => needsAudio)) program.error('error: these rows need --audio FILE');

const { cores } = capacity();
const folder = mkdtempSync(join(tmpdir(), 'mamkit-speed-'));
const script = (name: string): string => fileURLToPath(new URL(name, import.meta.url));
const measured = new Map<string, Measurement>();

function measure(side: Side, job: Job, corpus: Corpus): Measurement {
  const key = `${side} ${JSON.stringify(job)}`;
  if (!measured.has(key)) {
    note(`[${Math.round(process.uptime())} s] ${key}`);
    const count = Math.ceil(job.count * scale);
    const examples = job.network ? sample(corpus, job.network, count) : undefined;
    const input = JSON.stringify({ ...job, cores, examples, count: examples ? examples.length / UPDATE : count });
    const [program, ...args] =
      side === 'mamkit'
        ? [process.execPath, script('ours.js'), folder]
        : [python, packagePath('benchmarks/speed/peers/main.py'), folder, side];
    measured.set(key, JSON.parse(execFileSync(program, args, { input, encoding: 'utf8', stdio: 'pipe' })));
  }
  return measured.get(key) as Measurement;
}

function formatSeconds(seconds: number): string {
  const [size, unit] = seconds < 1 ? [1e-3, 'ms'] : seconds < 600 ? [1, 's'] : [60, 'min'];
  return `${Number((seconds / size).toPrecision(3))} ${unit}`;
}

function cells(row: Row, context: Context): string[] {
  const all = SIDES.map((side) => row.time(side, context));
  const [{ seconds }, ...peers] = all as [Measurement, ...(Measurement | null)[]];
  return [
    formatSeconds(seconds),
    ...peers.flatMap((peer) =>
      peer ? [formatSeconds(peer.seconds), `${(peer.seconds / seconds).toFixed(2)}x`] : ['', ''],
    ),
    all.flatMap((side) => (side ? [side.bytes ? formatBytes(side.bytes) : 'not measured'] : [])).join(', '),
  ];
}

const print = (line: readonly string[]): void => console.log(`| ${line.join(' | ')} |`);

try {
  execFileSync(process.execPath, [script('inputs.js'), folder, ...(audio ? [audio] : [])], { stdio: 'inherit' });
  const corpus = JSON.parse(readFileSync(join(folder, 'corpus.json'), 'utf8'));
  console.log(`${cpus()[0].model}, ${cores} cores, Node ${process.version}, scale ${scale}\n`);
  print(HEADER);
  print(HEADER.map(() => '---'));
  for (const row of rows) {
    try {
      print([row.name, row.unit, ...cells(row, { corpus, measure: (side, job) => measure(side, job, corpus) })]);
    } catch (error) {
      console.error(`${row.name} failed: ${(error as Error).message}`);
      process.exitCode = 1;
    }
  }
} finally {
  rmSync(folder, { recursive: true });
}
