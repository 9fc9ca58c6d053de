import _ from 'lodash';

const draw = _.throttle((frame) => console.log('drew', frame), 4);
draw(1);
draw(2);
setTimeout(() => draw(3), 3);
