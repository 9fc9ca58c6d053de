const debounce = require('lodash/debounce');

const save = debounce((text) => console.log('saved', text), 4);
save('a');
setTimeout(() => save('ab'), 2);
