import { readFileSync } from 'node:fs';
import { InputError } from '../../base/errors.ts';
import { type CheckpointFiles, checkpointJson, SENTENCE_PIECES } from './files.ts';
import { specialTokens, type TokenizerDefinition } from './tokenizer.ts';

/** Each piece and its score. In SentencePiece's format, field 1 repeats a message whose fields 1 and 2 are those. */
async function readPieces(path: string): Promise<[string, number][]> {
  const { BinaryReader } = await import('@bufbuild/protobuf/wire');
  const pieces: [string, number][] = [];
  for (const model = new BinaryReader(readFileSync(path)); model.pos < model.len;) {
    const [field, type] = model.tag();
    if (field !== 1) {
      model.skip(type);
      continue;
    }
    const piece: [string, number] = ['', 0];
    for (const message = new BinaryReader(model.bytes()); message.pos < message.len;) {
      const [part, partType] = message.tag();
      if (part === 1) piece[0] = message.string();
      else if (part === 2) piece[1] = message.float();
      else message.skip(partType);
    }
    pieces.push(piece);
  }
  return pieces;
}

/** Microsoft's own DeBERTa checkpoints have only an spm.model. */
export async function sentencePieces(files: CheckpointFiles): Promise<TokenizerDefinition | undefined> {
  const path = await files.file(SENTENCE_PIECES);
  if (!path) return undefined;
  const vocab = await readPieces(path).catch(() => []);
  const ids = Object.fromEntries(vocab.map(([piece], id) => [piece, id]));
  if (!('[CLS]' in ids)) throw new InputError(`${path} is not a whole DeBERTa vocabulary; save or download it again`);
  const settings = await checkpointJson<{ do_lower_case?: boolean }>(files, 'tokenizer_config.json');
  const normalizers = [
    ...(settings?.do_lower_case ? [{ type: 'Lowercase' }] : []),
    { type: 'Precompiled' },
    { type: 'Strip', strip_left: false, strip_right: true },
    { type: 'Replace', pattern: { Regex: ' {2,}' }, content: ' ' },
  ];
  const [normalizer, pre_tokenizer] = [
    { type: 'Sequence', normalizers },
    { type: 'Metaspace', replacement: '▁', prepend_scheme: 'always' },
  ];
  return {
    // The mask comes after the pieces where they lack it.
    ...specialTokens({ '[MASK]': vocab.length, ...ids }, ['[CLS]', '[SEP]', '[PAD]', '[UNK]', '[MASK]']),
    normalizer,
    pre_tokenizer,
    model: { type: 'Unigram', vocab, unk_id: ids['[UNK]'] },
  };
}
