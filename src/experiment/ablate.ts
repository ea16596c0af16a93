import { InputError } from '../base/errors.ts';
import { Random } from '../base/random.ts';
import type { Example, Utterance } from '../corpora/types.ts';
import type { Prediction } from '../evaluation/prediction.ts';
import type { CellDescription } from '../results/description.ts';
import type { Modality, Predictor } from '../training/learner.ts';

export type Ablation = NonNullable<CellDescription['ablation']>;

/** `kept` with the text or the audio of `donor`. */
function mixed(kept: Utterance, donor: Utterance, modality: Modality): Utterance {
  const taken = modality === 'text' ? { text: donor.text } : { spans: donor.spans };
  return { ...kept, ...taken, id: `${kept.id} with ${modality} of ${donor.id}` };
}

/** A model that reads context must meet the donor's modality there too, offset for offset. */
function mixedInContext(kept: Utterance, donor: Utterance, modality: Modality): Utterance {
  const [here, there] = [kept.place, donor.place];
  const utterance = mixed(kept, donor, modality);
  if (!here || !there) return utterance;
  const [own, others] = [here.document.utterances, there.document.utterances];
  const neighbour = (position: number): Utterance => {
    const borrowed = others.at((there.position + position - here.position) % others.length) as Utterance;
    return { ...mixed(own[position], borrowed, modality), place: { document, position } };
  };
  // Built on demand: a copy of the document for each example would grow with the square of its length.
  const isPosition = (key: string | symbol): boolean => key !== 'length' && Object.hasOwn(own, key);
  const utterances = new Proxy<Utterance[]>([], {
    get: (_, key, proxy) => (isPosition(key) ? neighbour(Number(key)) : Reflect.get(own, key, proxy)),
    has: (_, key) => key in own,
  });
  const document = { id: here.document.id, utterances };
  return { ...utterance, place: { document, position: here.position } };
}

/** Each example gets one modality from another: a random cycle through them, so that none keeps its own. */
export function shuffleModality(examples: readonly Example[], modality: Modality, seed: number): Example[] {
  const cycle = new Random(seed, 'ablation').shuffled(examples);
  const donors = new Map(cycle.map((example, i) => [example, cycle[(i + 1) % cycle.length]]));
  return examples.map((example) => {
    const donor = donors.get(example) as Example;
    const utterances = example.utterances.map((kept, side) => mixedInContext(kept, donor.utterances[side], modality));
    return { ...example, utterances };
  });
}

export function checkAblation({ input, recipe }: Pick<CellDescription, 'input' | 'recipe'>): void {
  if (input !== 'text-audio') {
    throw new InputError(`${recipe} reads only ${input}; ablation needs a run trained with --input text-audio`);
  }
}

/** Predictions with one modality zeroed, as in the 2022 paper, or shuffled between the examples, or untouched. */
export function predictAblated(
  predictor: Predictor,
  examples: readonly Example[],
  ablation: Ablation | null,
  seed: number | null,
): Promise<Prediction[]> {
  if (ablation?.method !== 'shuffle') return predictor.predict(examples, ablation?.modality);
  return predictor.predict(shuffleModality(examples, ablation.modality, seed ?? 0));
}
