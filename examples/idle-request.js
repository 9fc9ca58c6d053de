// A request's idle timer starts only once it has connected, so a slow connection loses this race.
const http = require('node:http');

const server = http.createServer(() => {});
server.listen(0, '127.0.0.1', () => {
  let state = 'still waiting';
  const request = http.get({ host: '127.0.0.1', port: server.address().port });
  request.setTimeout(5, () => (state = 'timed out'));
  setTimeout(() => {
    console.log(state);
    process.exit();
  }, 20);
});
