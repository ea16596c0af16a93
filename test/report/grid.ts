import { readFileSync } from 'node:fs';
import { parse } from 'yaml';
import { Random } from '../../src/base/random.ts';
import { writeRun } from '../../src/results/write.ts';
import { example, finishedRun } from '../results/made.ts';

const FALLACIES = ['emotion', 'authority', 'ad-hominem', 'false-cause', 'slippery-slope', 'slogans'];
const named = (count) => Array.from({ length: count }, (_, i) => ({ name: `fold-${i}`, repeat: 0 }));

/** The shapes of the five benchmarks of the 2024 paper: [cell, seeds, test and validation sizes, debates]. */
const BENCHMARKS = [
  [
    {
      dataset: 'uk-debates',
      classes: ['not-claim', 'claim'],
      metric: { name: 'f1', classes: ['claim'] },
      protocol: 'published-folds',
      folds: named(5),
    },
    3,
    77,
    62,
    0,
  ],
  [
    {
      dataset: 'm-arg',
      task: 'arc',
      classes: ['neither', 'support', 'attack'],
      metric: { name: 'f1', classes: ['support', 'attack'] },
      protocol: 'published-folds',
      folds: named(5),
    },
    3,
    489,
    391,
    5,
  ],
  [{ dataset: 'mm-used', protocol: 'fixed-split', folds: named(1) }, 3, 7465, 6897, 12],
  [{ dataset: 'mm-used', task: 'acc', protocol: 'fixed-split', folds: named(1) }, 3, 5908, 5201, 12],
  [
    {
      dataset: 'mm-used-fallacy',
      task: 'afc',
      classes: FALLACIES,
      pooled: true,
      protocol: 'leave-one-group-out',
      folds: named(28),
    },
    1,
    38,
    150,
    1,
  ],
];

function invented(name, count, classes, debates) {
  const random = new Random(name, count);
  return Array.from({ length: count }, (_, i) =>
    example(`${name}-${i}`, Math.floor(random.uniform() ** 2 * classes), {
      group: debates === 1 ? name : debates ? `debate-${i % debates}` : null,
      speaker: `Speaker ${random.integer(debates === 12 ? 16 : 4)}`,
      text: `An invented sentence, number ${i}, that runs to about the length of those that candidates speak in debates.`,
    }),
  );
}

/** Writes invented runs in the shape of the 2024 grid: 29 rows x 64 runs. */
export async function writeGrid(results) {
  const { rows } = parse(readFileSync(new URL('../../benchmarks/published.yaml', import.meta.url), 'utf8'))[2024];
  for (const [data, seedCount, testSize, validationSize, debates] of BENCHMARKS) {
    const classes = data.classes?.length ?? 2;
    for (const { name } of data.folds) {
      const fold = {
        name,
        repeat: 0,
        train: invented('train', 200, classes, debates),
        validation: invented(`validation-${name}`, validationSize, classes, debates),
        test: invented(name, testSize, classes, debates),
      };
      for (const row of Object.keys(rows)) {
        const [model, input, audio] = row.split(' ');
        const text = model === 'bilstm' ? 'glove.6B.200d' : model.endsWith('roberta') ? 'roberta' : 'bert';
        const settings = { ...(input !== 'audio' && { text_features: text }), ...(audio && { audio_features: audio }) };
        const recipe = ['2024', model, model === 'bilstm' && input, audio].filter(Boolean).join('-');
        const skill = (input === 'audio' ? 0.5 : 0.7) + new Random(row).uniform() / 10;
        const plannedSeeds = [1, 2, 3].slice(0, seedCount);
        for (const seed of plannedSeeds) {
          await writeRun(
            results,
            finishedRun({ ...data, model, input, settings, recipe, fold, seed, plannedSeeds, skill }),
          );
        }
      }
    }
  }
}
