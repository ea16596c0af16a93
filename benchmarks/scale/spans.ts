// Times `predict` with runs of a span task that read only text, on one document as long as the longest debate of
// VivesDebate-Speech, and on one ten times as long.
//   npx tsc -p benchmarks/scale && node dist-speed/scale/spans.js RUN...
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { loadCorpus } from '#mamkit/corpora/load.js';
import { MAMKIT, measure } from '../speed/measure.ts';

const { examples } = await loadCorpus({ dataset: 'vives-debate' });
const longest = Math.max(...Array.from(Map.groupBy(examples, ({ group }) => group).values(), ({ length }) => length));
const words = examples.map(({ utterances }) => utterances[0].text);

for (const run of process.argv.slice(2)) {
  for (const count of [longest, 10 * longest]) {
    const folder = mkdtempSync(join(tmpdir(), 'mamkit-'));
    writeFileSync(join(folder, 'speech.txt'), words.slice(-count).join(' '));
    // An empty cache, so that every word is encoded.
    const args = [...MAMKIT, 'predict', resolve(run), 'speech.txt'];
    const { processorSeconds, bytes } = await measure(folder, args, { MAMKIT_HOME: join(folder, 'cache') });
    console.log(`${basename(run)}: ${count} words, ${processorSeconds.toFixed(1)} s, ${Math.round(bytes / 1e6)} MB`);
    rmSync(folder, { recursive: true });
  }
}
