// The command that makes an order happen again, and a box to copy it from.

import { timeline } from '#page/data.js';
import { button, html } from '#page/dom.js';

/**
 * For a POSIX shell.
 * @param {string} word
 */
function quote(word) {
  return /^[\w./:,+@=-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/**
 * @param {string} label
 * @param {string} text
 */
function copyBox(label, text) {
  const code = html('code', '', text);
  const copy = button('', onCopy, 'Copy');
  copy.ariaLive = 'polite';
  async function onCopy() {
    getSelection()?.selectAllChildren(code);
    try {
      await navigator.clipboard.writeText(text);
      copy.textContent = 'Copied';
    } catch {
      // A page that came over plain HTTP has no clipboard.
      copy.textContent = 'Selected';
    }
  }
  return html('div', 'command', html('p', 'note', label), code, copy);
}

/**
 * @param {string} profile
 * @param {string} witness Empty for the usual run.
 */
export function drawCommand(profile, witness) {
  const [file, ...rest] = timeline.inputWords;
  if (file === undefined) return witness !== '' && copyBox('Its witness:', witness);
  const isReal = witness !== '' && profile !== 'browser';
  const words = [
    ...['tickwise', isReal ? 'replay' : 'run', file],
    ...(isReal ? [] : ['--profile', profile]),
    ...(witness ? ['--witness', witness] : []),
    ...rest,
  ];
  const label = isReal ? 'To make it happen on real Node:' : 'To run it again in the model:';
  return copyBox(label, words.map(quote).join(' '));
}
