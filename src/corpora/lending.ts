// Examples of one corpus that a model may learn from while it is tested on another.
import { memoised } from '../base/lists.ts';
import { comparableText } from './repeats.ts';
import type { Example, LabelledExample } from './types.ts';

/** Shorter sentences recur in any debate. */
const TELLING_WORDS = 8;
/** Corpora name a debate differently, so it is also known by this many telling sentences. */
const TELLING_SENTENCES = 3;

/** Two transcripts of one sentence often differ in punctuation. */
function wordsOf(text: string): string {
  return comparableText(text.replace(/['’]/g, '').replace(/[^\p{L}\p{N}]+/gu, ' '));
}

/** Gives the `lent` examples that share neither a debate nor a sentence with some held-out ones. */
export function apartFrom(lent: readonly LabelledExample[]): (held: readonly Example[]) => LabelledExample[] {
  const sentencesOf = memoised(({ utterances }: Example) =>
    utterances.flatMap(({ text }) => [text, ...text.split(/(?<=[.?!])\s+/)]).map(wordsOf),
  );
  return (held) => {
    const said = new Set(held.flatMap(sentencesOf));
    const debates = new Set(held.map(({ group }) => group));
    const repeated = (example: Example): string[] => sentencesOf(example).filter((one) => one && said.has(one));
    for (const [group, own] of Map.groupBy(lent, (example) => example.group)) {
      const telling = own.flatMap(repeated).filter((one) => one.split(' ').length >= TELLING_WORDS);
      if (new Set(telling).size >= TELLING_SENTENCES) debates.add(group);
    }
    debates.delete(null);
    return lent.filter((example) => !debates.has(example.group) && !repeated(example).length);
  };
}
