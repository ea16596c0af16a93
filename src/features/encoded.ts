import { Unavailable } from '../base/errors.ts';
import type { DefinedSource } from './cache/extractor.ts';

export function textEncoderSource(name: string, _layer: number): DefinedSource {
  throw new Unavailable(`${name} is not built yet`);
}

export const speechEncoderSource = textEncoderSource;
