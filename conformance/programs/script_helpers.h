// The JavaScript declarations that printed programs begin with, which Node 8 must be able to parse.
// Constants, which PrintProgram reads from any thread.
#pragma once

#include <string_view>

namespace tickwise::conformance::script_helpers {

inline constexpr std::string_view kFs = "const fs = require('fs');\n";

// Date has millisecond edges of its own, so a spin on it can move the loop's clock 1 ms less.
inline constexpr std::string_view kBusy = R"js(function busy(ms) {
  const start = process.hrtime();
  for (;;) {
    const [seconds, nanoseconds] = process.hrtime(start);
    if (seconds * 1e3 + nanoseconds / 1e6 >= ms) return;
  }
}
)js";

// So without hrtime it spins for up to 1 ms more, which is only a stall.
inline constexpr std::string_view kBusyOnDate = R"js(function busy(ms) {
  const end = Date.now() + Math.ceil(ms);
  while (Date.now() <= end);
}
)js";

inline constexpr std::string_view kPoolJobs = R"js(function poolJobs(count, callback) {
  require('fs').stat(__filename, count > 1 ? () => poolJobs(count - 1, callback) : callback);
}
)js";

// A MessagePort would not do: its other end closes a turn later.
inline constexpr std::string_view kCloseSocket = R"js(function closeHandle(callback) {
  require('net').connect('/dev/null/none').on('error', () => {}).on('close', callback).destroy();
}
)js";

// A socket's ticks and its cancelled connect would drain what a handled throw left behind.
inline constexpr std::string_view kCloseBareHandle = R"js(function closeHandle(callback) {
  new (process.binding('pipe_wrap').Pipe)(0).close(callback);
}
)js";

// libuv defers a connect error that it knows at once. A net.Socket would then close its handle.
inline constexpr std::string_view kPendingError = R"js(function pendingError(callback) {
  const { Pipe, PipeConnectWrap } = process.binding('pipe_wrap');
  const request = new PipeConnectWrap();
  request.oncomplete = callback;
  new Pipe(0).connect(request, '/dev/null/none');
}
)js";

// Older libuv has no abstract names, and the script's own folder may be too long for a socket.
inline constexpr std::string_view kSocketEvent = R"js(function socketEvent(callback) {
  const net = require('net');
  const path = `/tmp/tickwise-${process.pid}-${Math.random()}.sock`;
  net.createServer((peer) => peer.unref()).listen(path).unref();
  const socket = net.connect(path, () => {
    require('fs').unlinkSync(path);
    socket.unref();
    callback();
  });
}
)js";

}  // namespace tickwise::conformance::script_helpers
