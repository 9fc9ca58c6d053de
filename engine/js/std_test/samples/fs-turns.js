// From node10.
// The loop turns that each fs call takes when every job is quick, and its result.
const fs = require('fs');
const { promisify } = require('util');
const folder = fs.mkdtempSync('/tmp/sample-');
const file = folder + '/a.txt';
function pause() {
  const end = Date.now() + 30;
  while (Date.now() < end);
}
function measure(name, start) {
  return new Promise((resolve) => {
    let turns = 1;
    let outcome;
    start().then((value) => (outcome = String(value)), (error) => (outcome = `${error.code} ${error.syscall}`));
    pause();
    setImmediate(function next() {
      if (outcome !== undefined) return resolve(console.log(name, turns, outcome));
      turns++;
      pause();
      setImmediate(next);
    });
  });
}
(async () => {
  await new Promise(setImmediate);
  const forms = { callback: (name) => promisify(fs[name]), promise: (name) => fs.promises[name] };
  for (const [form, get] of Object.entries(forms)) {
    await measure(form + ' writeFile', () => get('writeFile')(file, 'one'));
    await measure(form + ' appendFile', () => get('appendFile')(file, ' two'));
    await measure(form + ' readFile', () => get('readFile')(file, 'utf8'));
    await measure(form + ' stat', () => get('stat')(file).then((stats) => [stats.size, stats.isFile()]));
    await measure(form + ' readdir', () => get('readdir')(folder));
    await measure(form + ' missing', () => get('readFile')(folder + '/missing'));
    await measure(form + ' folder', () => get('readFile')(folder));
    await measure(form + ' empty', () => get('writeFile')(file, ''));
    await measure(form + ' read empty', () => get('readFile')(file));
    await measure(form + ' unlink', () => get('unlink')(file));
  }
  let handle;
  await measure('open', async () => void (handle = await fs.promises.open(file, 'w+')));
  await measure('write', async () => (await handle.write('abcdef')).bytesWritten);
  await measure('read', async () => (await handle.read(Buffer.alloc(3), 0, 3, 2)).buffer);
  await measure('close', () => handle.close());
  fs.unlinkSync(file);
  fs.rmdirSync(folder);
  console.log(fs.existsSync(folder));
})();
