// Tells the supervisor of each watched descriptor that may lead outside the run, and of the ports
// that are the run's own. The hooks for sockets are here, and polling calls this. Any thread.
#pragma once

#include <sys/socket.h>

namespace tickwise::shared_clock {

void NoteWatched(int fd);
void ForgetLink(int fd);

// Before a send. A datagram with an address may bring an answer from there.
void NoteMessage(int fd, const msghdr& message);

}  // namespace tickwise::shared_clock
