/** Chinese and Japanese are written without spaces, so each of their characters counts as a word. */
const IDEOGRAPH = /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}]/gu;
const LONG_WORD = new RegExp(`[\\p{L}\\p{M}\\p{N}_]{2,}|${IDEOGRAPH.source}`, 'gu');

/** Lower-cases, and gives typeset text the same spelling as typed text. */
function fold(text: string): string {
  return text
    .replace(/[‘’ʼ´]/g, "'")
    .replace(/[“”„«»]/g, '"')
    .replace(/\p{Default_Ignorable_Code_Point}/gu, '')
    .normalize('NFKC')
    .toLowerCase()
    .replace(IDEOGRAPH, ' $& ');
}

function all(pattern: RegExp, text: string): string[] {
  return text.match(pattern) ?? [];
}

export type Tokenizer = (text: string) => string[];

/** Ways to cut a text into words, by the name that a recipe uses. */
export const WORD_TOKENIZERS = {
  /** The 2024 paper: `"` is deleted, `;` and `:` separate words, and `' . , ( ) ! ?` stand alone. */
  basic: (text) => all(/['.,()!?¿¡。、]|[^\s'.,()!?¿¡。、;:]+/gu, fold(text).replaceAll('"', '')),
  /** The 2022 paper's neural models: punctuation is deleted, so "don't" becomes "dont". */
  'no-punctuation': (text) => all(/\S+/gu, fold(text).replace(/[\p{P}$+<=>^`|~]/gu, '')),
  /** The 2022 paper's SVM, which is scikit-learn's default: runs of two or more word characters. */
  'long-words': (text) => all(LONG_WORD, fold(text)),
  /** Every word, and every other character on its own. */
  'words-and-punctuation': (text) => all(/[\p{L}\p{M}\p{N}_]+|\S/gu, fold(text)),
} as const satisfies Record<string, Tokenizer>;

export type TokenizerName = keyof typeof WORD_TOKENIZERS;

export const TOKENIZER_NAMES = Object.keys(WORD_TOKENIZERS) as TokenizerName[];
