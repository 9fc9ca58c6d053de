// Opens pages in the browser that cli/view/test names, and reads and uses them as a person would.
import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { inScratch, tickwise, write } from './command.js';
import { DRIVERS } from './drivers.js';

const { TICKWISE_BROWSER, TICKWISE_BROWSER_PATH, TICKWISE_SCREENSHOTS } = process.env;

export const tab = await DRIVERS[TICKWISE_BROWSER](TICKWISE_BROWSER_PATH);
after(() => tab.close());

// The page's policy forbids every request, so one would show here.
const WATCHER = `<script>
  problems = [];
  for (const type of ['error', 'unhandledrejection', 'securitypolicyviolation']) {
    addEventListener(type, (event) => problems.push(event.message ?? type));
  }
</script>`;

let pages = 0;

async function expectNoProblems() {
  assert.deepEqual(await tab.evaluate(() => globalThis.problems ?? []), []);
}

/** Waits until the new page is drawn. WebKit's driver answers before that. */
export async function load(navigate) {
  await expectNoProblems();
  await tab.evaluate(() => (globalThis.isLeft = true));
  await navigate();
  const isDrawn = () =>
    !globalThis.isLeft && (globalThis.problems?.length > 0 || !!document.querySelector('.box'));
  await until(() => tab.evaluate(isDrawn).catch(() => false));
  await expectNoProblems();
}

/** Opens page.html from the scratch folder, and gives its address. */
export async function open(hash = '') {
  const html = readFileSync(inScratch('page.html'), 'utf8').replace('<title>', `${WATCHER}<title>`);
  const url = pathToFileURL(inScratch(write(`${++pages}.html`, html))).href;
  await load(() => tab.goTo(url + hash));
  return url;
}

export function view(...args) {
  const made = tickwise('view', ...args, '-o', 'page.html');
  assert.equal(made.status, 0, made.stderr);
  return open();
}

export async function until(condition) {
  const deadline = Date.now() + 60_000;
  while (!(await condition())) {
    assert.ok(Date.now() < deadline, `never: ${condition}`);
    await sleep(20);
  }
}

/** WebKit's window cannot be narrower than about 450 pixels. */
export async function resize(size) {
  const isPhone = size === 'phone';
  await tab.resize(...(isPhone ? [360, 740] : [1200, 900]));
  await until(async () => (await tab.evaluate(() => innerWidth < 600)) === isPhone);
  await tab.evaluate(() => void dispatchEvent(new Event('resize')));
}

/** A test that also fails if its page reports an error, or ends wider than a desktop or a phone. */
export function pageTest(name, body) {
  test(`${TICKWISE_BROWSER}: ${name}`, async () => {
    await resize('desktop');
    await body();
    for (const size of ['desktop', 'phone']) {
      await resize(size);
      const excess = () => document.documentElement.scrollWidth - document.body.clientWidth;
      assert.equal(await tab.evaluate(excess), 0, `too wide for a ${size}`);
      if (!TICKWISE_SCREENSHOTS) continue;
      const file = `${name.replaceAll(/\W+/g, '-')}.${TICKWISE_BROWSER}.${size}.png`;
      await tab.evaluate(() => scrollTo(0, 0));
      writeFileSync(join(TICKWISE_SCREENSHOTS, file), await tab.screenshot());
    }
    await expectNoProblems();
  });
}

/** A property of each element that matches, such as `dataset.step`. */
export function read(selector, property) {
  const readAll = (selector, keys) =>
    [...document.querySelectorAll(selector)].map((element) =>
      keys.reduce((value, key) => value[key], element),
    );
  return tab.evaluate(readAll, selector, property.split('.'));
}

export const texts = (selector) => read(selector, 'textContent');
export const count = async (selector) => (await read(selector, 'tagName')).length;
export const output = () => texts('.output .row');

export async function text(selector) {
  const found = await texts(selector);
  assert.equal(found.length, 1, `${found.length} elements match ${selector}`);
  return found[0];
}

export function boxOf(selector) {
  const measure = (selector) => document.querySelector(selector).getBoundingClientRect().toJSON();
  return tab.evaluate(measure, selector);
}

/** With the mouse, at this share of the element's width. */
export async function click(selector, share = 0.5) {
  const reveal = (selector) => {
    const element = document.querySelector(selector);
    element.scrollIntoView({ block: 'center' });
    return element.getClientRects()[0].toJSON();
  };
  const { x, y, width, height } = await tab.evaluate(reveal, selector);
  await tab.clickAt(Math.round(x + share * width), Math.round(y + height / 2));
}

export const focus = (selector) =>
  tab.evaluate((selector) => document.querySelector(selector).focus(), selector);

export const hasFocus = (selector) =>
  tab.evaluate((selector) => document.activeElement.matches(selector), selector);

/** Each is a key, or several such as `Shift+Tab`. */
export async function press(...chords) {
  for (const chord of chords) await tab.chord(chord.split('+'));
}

/** The names of what waits, by queue. */
export async function queues() {
  const waiting = {};
  for (const name of await read('.queue:has(.chip)', 'dataset.key')) {
    waiting[name] = await texts(`.queue[data-key="${name}"] .chip:not(.cancelled) .name`);
  }
  return waiting;
}
