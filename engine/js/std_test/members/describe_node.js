// describe_node.js FOLDER [OWNER,...]: prints, as JSON, the members of this real Node. record.js runs it.
'use strict';

const { LANGUAGE_OWNERS, attempt, describeOwners } = require('./describe');
const OWNERS = require('./owners');
const { createTrial } = require('./trial');

const t = Object.assign(createTrial(process.argv[2]), { log() {} });

async function main() {
  const owners = { ...LANGUAGE_OWNERS };
  for (const name of Object.keys(OWNERS)) {
    const made = attempt(() => OWNERS[name](t));
    const object = made instanceof Promise ? await made.catch(() => undefined) : made;
    owners[name] = () => object;
  }
  if (parseInt(process.versions.node) >= 12) {
    const { meta } = await require('./import_meta');
    owners['import.meta'] = () => meta;
  }
  const only = process.argv[3] && process.argv[3].split(',');
  const described = JSON.stringify(describeOwners(owners, only));
  t.cleanUp();
  process.stdout.write(described, () => process.exit(0));
}

main();
