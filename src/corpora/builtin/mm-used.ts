import { groupBy } from '../../base/lists.ts';
import { makeDocument } from '../documents.ts';
import type { Corpus, Example } from '../types.ts';
import { audioRemedy, type CorpusRequest, describeTask } from './loader.ts';
import { manifestOf } from './manifest.ts';
import { addSeconds, readSentences, readVideos, type Sentence, type Video } from './us-debates.ts';

const LABELS: Record<string, Partial<Record<Sentence['component'], number>>> = {
  asd: { O: 0, Premise: 1, Claim: 1 },
  acc: { Premise: 0, Claim: 1 },
};

export async function loadMmUsed({ dataset, task, speakerTags }: CorpusRequest): Promise<Corpus> {
  const sentences = await readSentences();
  const videos = await readVideos();
  const remedy = audioRemedy(dataset);
  const examples: Example[] = [];
  const split = { name: '0', train: [] as string[], validation: [] as string[], test: [] as string[] };
  for (const [debate, spoken] of groupBy(sentences, (sentence) => sentence.debate)) {
    const { path: recording, trim } = videos.get(debate) as Video;
    const document = makeDocument(
      debate,
      spoken.map(({ clip, tag, speech, speaker, start, end }) => ({
        id: `${debate}-${clip}`,
        text: (speakerTags ? tag + speech : speech).trim(),
        speaker,
        spans: end > start ? [{ recording, start: addSeconds(trim, start), end: addSeconds(trim, end), remedy }] : [],
      })),
    );
    for (const [position, utterance] of document.utterances.entries()) {
      const { component, part } = spoken[position];
      const label = LABELS[task][component];
      // Ten sentences have clips of no length. As in the 2024 paper they are not examples, but they remain context.
      if (label === undefined || utterance.spans.length === 0) continue;
      examples.push({ id: utterance.id, utterances: [utterance], label, group: debate });
      split[part].push(utterance.id);
    }
  }
  return { ...describeTask(manifestOf('mm-used'), task), examples, split };
}
