import { byId } from '#page/dom.js';

/** @type {Timeline} */
export const timeline = JSON.parse(byId('data').textContent ?? '');
