// Writes the demo's span task, words.conll: its sentences as running speech, without capitals or punctuation, with the
// aligner's time for each word. Needs a build:
//   node scripts/demo-words.ts
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { packagePath } from '../dist/base/package.js';
import { parseCsv } from '../dist/io/formats/csv.js';
import { withRecogniser } from '../dist/speech/align/recogniser.js';
import { timeSentences } from '../dist/speech/align/timing.js';

const demo = packagePath('data-manifests/demo');
const [header, ...cells] = parseCsv(readFileSync(join(demo, 'sentences.csv'), 'utf8'));
const rows = cells.map((row) => Object.fromEntries(header.map((name, i) => [name, row[i]])));

const lines: string[] = [];
for (const [debate, sentences] of Map.groupBy(rows, ({ group }) => group)) {
  const { audio, split } = sentences[0];
  const emissions = await withRecogniser({}, (recogniser) => recogniser.read(join(demo, audio)));
  const texts = sentences.map(({ text }) => text);
  lines.push(`# newdoc id = ${debate}-speech`, `# split = ${split}`, `# audio = ${audio}`);
  for (const [i, { words }] of timeSentences(emissions, texts).sentences.entries()) {
    const { id, component } = sentences[i];
    if (!words.length) throw new Error(`the aligner did not find ${id}`);
    for (const [k, { text, start, end }] of words.entries()) {
      const tag = component === 'other' ? 'O' : `${k ? 'I' : 'B'}-${component}`;
      lines.push(
        [text.toLowerCase().replace(/^\p{P}+|\p{P}+$/gu, ''), start.toFixed(2), end.toFixed(2), tag].join(' '),
      );
    }
  }
}
writeFileSync(join(demo, 'words.conll'), `${lines.join('\n')}\n`);
