// From node14.
// The loop turns that the calls on folders take when every job is quick.
const fs = require('fs');
const { promisify } = require('util');
const folder = fs.mkdtempSync('/tmp/sample-');
function pause() {
  const end = Date.now() + 30;
  while (Date.now() < end);
}
function measure(name, start) {
  return new Promise((resolve) => {
    let turns = 1;
    let outcome;
    start().then((value) => (outcome = String(value).replace(folder, '')), (error) => (outcome = `${error.code} ${error.syscall}`));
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
    const recursive = { recursive: true };
    await measure(form + ' mkdir one', () => get('mkdir')(folder + '/a', recursive));
    await measure(form + ' mkdir again', () => get('mkdir')(folder + '/a', recursive));
    await measure(form + ' mkdir three', () => get('mkdir')(folder + '/a/b/c/d', recursive));
    fs.writeFileSync(folder + '/a/b/c/d/file', '');
    fs.writeFileSync(folder + '/file', '');
    await measure(form + ' mkdir on a file', () => get('mkdir')(folder + '/file', recursive));
    await measure(form + ' rm file', () => get('rm')(folder + '/file'));
    await measure(form + ' rm missing', () => get('rm')(folder + '/file', { force: true }));
    await measure(form + ' rm full', () => get('rm')(folder + '/a/b/c', recursive));
    await measure(form + ' rm empty', () => get('rm')(folder + '/a/b', recursive));
    fs.rmdirSync(folder + '/a');
  }
  fs.rmdirSync(folder);
})();
