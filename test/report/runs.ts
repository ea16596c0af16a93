import { readResults } from '../../src/results/read.ts';
import { writeRun } from '../../src/results/write.ts';
import { finishedRun } from '../results/made.ts';
import { scratch } from '../support/folders.ts';

/** A results folder with one invented run for each of these options of `finishedRun`. */
export async function resultsOf(...options) {
  const folder = scratch();
  for (const each of options) await writeRun(folder, finishedRun(each));
  return folder;
}

export const runsOf = async (...options) => readResults([await resultsOf(...options)]);

export const threeSeeds = (options = {}) => [1, 2, 3].map((seed) => ({ seed, plannedSeeds: [1, 2, 3], ...options }));

export const HOSTILE = [
  '<script>document.title="run"</script><img src=x onerror=alert(1)>',
  '=HYPERLINK("http://localhost","x")',
  'a|b *c* _d_ [e](f) `g` &amp; $h$',
  '[1] 100% \\input{x} #1 & ~^ {é ü ß 中 😀} -- "q"',
  'red\u001b[31m\nline\u202e',
];

/** Runs whose every name and text comes from a user who means no good. */
export function hostileRuns() {
  const examples = (prefix) =>
    Array.from({ length: 30 }, (_, i) => {
      const text = HOSTILE[i % HOSTILE.length];
      const id = `${text}${prefix}${i}`;
      return { id, label: i % 5, group: text, utterances: [{ id, text, speaker: text, spans: [], place: null }] };
    });
  const fold = { name: 'split', repeat: 0, train: examples('a'), validation: examples('b'), test: examples('c') };
  const metric = { name: 'f1', classes: [HOSTILE[0]] };
  return HOSTILE.map((text) => ({
    dataset: text,
    recipe: text,
    changes: [text],
    classes: HOSTILE,
    metric,
    fold,
    skill: 0.4,
  }));
}
