// Elements that load nothing and do nothing on a click. The recording has the members of each.
'use strict';

module.exports = `article aside b button code div em footer h1 h2 h3 h4 h5 h6 header i li main nav
  ol p pre section span strong ul`.split(/\s+/);
