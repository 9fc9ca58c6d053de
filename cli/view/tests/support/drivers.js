// Starts a browser with one tab, and gives each browser's tab the same few methods. Puppeteer drives
// Chromium and Firefox. It cannot drive WebKitGTK, which speaks WebDriver.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import puppeteer from 'puppeteer-core';

// For the browsers that cannot be told what the system prefers.
function forceScheme(scheme) {
  document.documentElement.style.colorScheme = scheme;
}

async function startWithPuppeteer(options) {
  const browser = await puppeteer.launch({ timeout: 120_000, ...options });
  const page = await browser.newPage();
  return {
    goTo: (url) => page.goto(url),
    reload: () => page.reload(),
    resize: (width, height) => page.setViewport({ width, height }),
    evaluate: (code, ...args) => page.evaluate(code, ...args),
    clickAt: (x, y) => page.mouse.click(x, y),
    async chord(keys) {
      for (const key of keys) await page.keyboard.down(key);
      for (const key of keys.toReversed()) await page.keyboard.up(key);
    },
    screenshot: () => page.screenshot({ fullPage: true }),
    prefer: (value) =>
      options.browser === 'firefox'
        ? page.evaluate(forceScheme, value)
        : page.emulateMediaFeatures([{ name: 'prefers-color-scheme', value }]),
    close: () => browser.close(),
  };
}

const WEBDRIVER_KEYS = {
  Tab: '\ue004',
  Enter: '\ue007',
  Shift: '\ue008',
  End: '\ue010',
  Home: '\ue011',
  ArrowLeft: '\ue012',
  ArrowRight: '\ue014',
};

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

async function startWebDriver(path) {
  const port = await freePort();
  // WebKitGTK has no headless mode, so it gets a display that nobody sees.
  const display = spawn('Xvfb', ['-displayfd', '1', '-screen', '0', '1280x1024x24'], {
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  const [number] = await once(display.stdout, 'data', { signal: AbortSignal.timeout(120_000) });
  const child = spawn(path, [`--port=${port}`], {
    stdio: 'ignore',
    env: { ...process.env, DISPLAY: `:${Number(number)}`, GDK_BACKEND: 'x11' },
  });
  const stop = () => [child, display].forEach((each) => each.kill());
  process.once('exit', stop);
  async function send(method, command, body) {
    const url = `http://127.0.0.1:${port}/${command}`;
    const response = await fetch(url, { method, body: JSON.stringify(body) });
    const { value } = await response.json();
    if (!response.ok) throw new Error(`${command}: ${value.error}: ${value.message}`);
    return value;
  }
  while (!(await send('GET', 'status').catch(() => false))) {
    if (child.exitCode !== null) throw new Error(`${path} exited with ${child.exitCode}`);
    await sleep(50);
  }
  return { send, stop };
}

async function startWebKit(path) {
  const { send, stop } = await startWebDriver(path);
  const { sessionId } = await send('POST', 'session', { capabilities: {} });
  const post = (command, body = {}) => send('POST', `session/${sessionId}/${command}`, body);
  const act = (type, actions) => post('actions', { actions: [{ type, id: type, actions }] });
  const evaluate = (code, ...args) =>
    post('execute/sync', { script: `return (${code})(...arguments)`, args });
  const keyAction = (type) => (key) => ({ type, value: WEBDRIVER_KEYS[key] ?? key });
  return {
    goTo: (url) => post('url', { url }),
    reload: () => post('refresh'),
    resize: (width, height) => post('window/rect', { width, height }),
    evaluate,
    prefer: (scheme) => evaluate(forceScheme, scheme),
    clickAt: (x, y) =>
      act('pointer', [
        { type: 'pointerMove', x, y },
        { type: 'pointerDown', button: 0 },
        { type: 'pointerUp', button: 0 },
      ]),
    chord: (keys) =>
      act('key', [...keys.map(keyAction('keyDown')), ...keys.toReversed().map(keyAction('keyUp'))]),
    screenshot: async () =>
      Buffer.from(await send('GET', `session/${sessionId}/screenshot`), 'base64'),
    close: () => send('DELETE', `session/${sessionId}`).finally(stop),
  };
}

/** Each takes the path of its program. */
export const DRIVERS = {
  // Chromium's sandbox does not start as root, which is how CI runs.
  chromium: (executablePath) =>
    startWithPuppeteer({
      executablePath,
      args: ['--no-sandbox', '--disable-gpu', '--disable-quic'],
    }),
  firefox: (executablePath) => startWithPuppeteer({ executablePath, browser: 'firefox' }),
  webkit: startWebKit,
};
