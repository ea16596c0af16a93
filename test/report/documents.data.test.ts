import { execFileSync } from 'node:child_process';
import { existsSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from '@jest/globals';
import { chromium } from 'playwright-core';
import { mamkit } from '../support/cli.ts';
import { scratch } from '../support/folders.ts';
import { HOSTILE, hostileRuns, resultsOf, threeSeeds } from './runs.ts';

async function written(name) {
  const mmUsed = { dataset: 'mm-used', protocol: 'fixed-split', settings: { text_features: 'scratch' } };
  const fused = { ...mmUsed, recipe: 'bilstm-fused', input: 'text-audio', skill: 0.85 };
  const results = await resultsOf(...threeSeeds(mmUsed), ...threeSeeds(fused).slice(1), ...hostileRuns());
  const output = join(scratch(), name);
  expect(await mamkit(['report', results, '--output', output, '--quiet'])).toMatchObject({ code: 0, stderr: '' });
  return output;
}

test('the LaTeX compiles with booktabs alone, whatever the names', async () => {
  const cwd = join(await written('tables.tex'), '..');
  writeFileSync(
    join(cwd, 'paper.tex'),
    '\\documentclass{article}\\usepackage{booktabs}\\begin{document}Text.\\input{tables}\\end{document}',
  );
  const log = execFileSync('pdflatex', ['-halt-on-error', '-interaction=nonstopmode', '-draftmode', 'paper'], {
    cwd,
    encoding: 'utf8',
  });
  expect(log).toContain('tables.tex');
  expect(log).not.toMatch(/^!|Float too large/m);
});

test('the HTML shows every part in a browser, loads nothing, and keeps text as text', async () => {
  const url = pathToFileURL(await written('report.html')).href;
  const executablePath = process.env.PATH.split(delimiter)
    .map((folder) => join(folder, 'chromium'))
    .find(existsSync);
  if (!executablePath) throw new Error('this test needs chromium on the PATH');
  const args = ['--disable-background-networking', '--disable-component-update', '--disable-quic'];
  const browser = await chromium.launch({ executablePath, args });
  try {
    // Without the page's own policy, so that the escaping is what is tested.
    const page = await browser.newPage({ bypassCSP: true, viewport: { width: 400, height: 800 } });
    const requests = [];
    page.on('request', (request) => requests.push(request.url()));
    await page.goto(url);
    expect([await page.title(), requests, await page.locator('script, img').count()]).toEqual([
      'mamkit report',
      [url],
      0,
    ]);
    expect(await page.locator('.errors td').allTextContents()).toEqual(expect.arrayContaining(HOSTILE.slice(0, 4)));
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(400);

    const section = page.locator('section', { has: page.locator('h2', { hasText: 'mm-used asd' }) });
    expect(await section.locator('svg').count()).toBe(2);
    expect(await section.locator('svg').first().textContent()).toContain('bilstm-fused');
    expect(await section.locator('table').first().innerText()).toContain('0.811 ± 0.004');
    const details = section.locator('details', { has: page.locator('summary', { hasText: /^bilstm$/ }) });
    expect(await details.locator('.matrix').isVisible()).toBe(false);
    await details.locator('summary').click();
    expect(await details.locator('h4:visible').allTextContents()).toEqual([
      'Confusion matrix',
      'By class',
      'By speaker',
      'Most confident errors',
    ]);
    const counts = (await details.locator('.matrix td').allTextContents()).map(Number);
    expect(counts.reduce((a, b) => a + b)).toBeCloseTo(240, 0);
  } finally {
    await browser.close();
  }
});
