import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { hasUnspacedScript, TOKENIZER_NAMES, WORD_TOKENIZERS } from '../../src/features/words.ts';

const SENTENCE = 'KENNEDY: I don\'t say "cut $5,000"; well-off (rich) people pay, OK?';

test.each([
  ['basic', "kennedy i don ' t say cut $5 , 000 well-off ( rich ) people pay , ok ?"],
  ['no-punctuation', 'kennedy i dont say cut 5000 welloff rich people pay ok'],
  ['long-words', 'kennedy don say cut 000 well off rich people pay ok'],
  ['words-and-punctuation', 'kennedy : i don \' t say " cut $ 5 , 000 " ; well - off ( rich ) people pay , ok ?'],
])('%s', (name, words) => {
  expect(WORD_TOKENIZERS[name](SENTENCE)).toEqual(words.split(' '));
});

test.each(TOKENIZER_NAMES)('%s reads typeset text as typed text, and keeps other scripts', (name) => {
  const tokenize = WORD_TOKENIZERS[name];
  expect(tokenize('Don’t\u00a0say “ﬁne”, cafe\u0301 ta\u00adxes…')).toEqual(
    tokenize('Don\'t say "fine", café taxes...'),
  );
  expect(tokenize('Налоги हिन्दी 减税')).toEqual(['налоги', 'हिन्दी', '减', '税']);
});

test.each(TOKENIZER_NAMES)('%s never gives an empty word or one with a space', (name) => {
  fc.assert(
    fc.property(fc.string({ unit: 'binary' }), (text) => WORD_TOKENIZERS[name](text).every((w) => /^\S+$/.test(w))),
  );
});

test.each(TOKENIZER_NAMES)('%s finds the words of scripts without spaces', (name) => {
  const words = (text) => WORD_TOKENIZERS[name](text).map((word) => word.normalize('NFKC'));
  const folded = (text) => text.normalize('NFKC').split(' ');
  for (const text of ['ฉัน ดื่ม น้ำ', 'ຂ້ອຍ ໄປ ຕະຫຼາດ', 'ខ្ញុំ ទៅ ផ្សារ']) {
    expect(words(text.replaceAll(' ', ''))).toEqual(folded(text));
  }
  expect(words('ကျွန်တော်ကျောင်းသွားမယ်').length).toBeGreaterThan(2);
  expect(words('བོད་སྐད།')).toEqual(['བོད', 'སྐད']);
  expect(words('covidฉัน')).toEqual(['covid', 'ฉัน']);
});

test('only scripts that need a dictionary count as unspaced', () => {
  expect(['ฉัน', 'ฉัน', 'a ຂ້ອຍ', 'བོད་སྐད'].map(hasUnspacedScript)).toEqual([true, true, true, true]);
  expect(["Don't, café ฿5", '我们同意', 'これはペン', '한국어', 'हिन्दी'].some(hasUnspacedScript)).toBe(false);
});
