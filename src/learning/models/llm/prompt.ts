import { Random } from '../../../base/random.ts';
import type { Example, LabelledExample } from '../../../corpora/types.ts';
import type { Problem } from '../../learner.ts';
import { contextOffsets } from '../../learners/context-offsets.ts';

export const CLASSES_PLACE = '{classes}';

export const DEFAULT_PROMPT = `Put each text from a debate into one of these classes:
${CLASSES_PLACE}
Answer with the name of one class, and nothing else.`;

export interface Message {
  readonly role: 'system' | 'user' | 'assistant';
  readonly content: string;
}

/** Each utterance between its neighbours, in spoken order. `before` is how many of them come first. */
export function questionOf(example: Example, before: number): string {
  const { utterances, context = [] } = example;
  const neighbours = contextOffsets(example, before).map((place, i) => ({ ...place, ...context[i] }));
  const blocks = utterances.map(({ text, speaker }, side) => {
    const near = neighbours.flatMap(({ side: own, offset, utterance }) => {
      if (own !== side || !utterance) return [];
      const who = utterance.speaker === speaker ? '' : ', by another speaker';
      return [{ offset, line: `Said ${offset < 0 ? 'before' : 'after'}${who}: ${utterance.text}` }];
    });
    const title = utterances.length === 1 ? 'Text' : ['First text', 'Second text'][side];
    const lines = [...near, { offset: 0, line: `${title}${near.length ? ' to classify' : ''}: ${text}` }];
    return lines.sort((a, b) => a.offset - b.offset).map(({ line }) => line);
  });
  return [...blocks.flat(), 'Class:'].join('\n');
}

/** `count` training examples, from each class in turn, in a random order. */
function shotsOf(train: readonly LabelledExample[], count: number, seed: number): LabelledExample[] {
  if (!count) return [];
  const random = new Random(seed, 'shots');
  const byClass = Map.groupBy(random.shuffled(train), ({ label }) => label);
  const ranked = [...byClass.values()].flatMap((examples) => examples.map((example, turn) => ({ example, turn })));
  const chosen = ranked.sort((a, b) => a.turn - b.turn).slice(0, count);
  return random.shuffled(chosen.map(({ example }) => example));
}

/** The messages that come before every question. */
export function openingOf(
  { classes, descriptions, train }: Problem,
  { prompt, shots, context }: { prompt: string; shots: number; context: number },
  seed: number,
): Message[] {
  const list = classes
    .map((name, i) => (descriptions[i] === name ? `- ${name}` : `- ${name}: ${descriptions[i]}`))
    .join('\n');
  const instruction = prompt.includes(CLASSES_PLACE) ? prompt.split(CLASSES_PLACE).join(list) : `${prompt}\n${list}`;
  return [
    { role: 'system', content: instruction },
    ...shotsOf(train, shots, seed).flatMap((shot): Message[] => [
      { role: 'user', content: questionOf(shot, context) },
      { role: 'assistant', content: classes[shot.label] },
    ]),
  ];
}
