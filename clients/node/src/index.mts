// One copy of the code serves both module systems, so `instanceof` works across them.
export * from './index.js';
