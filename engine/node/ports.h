// The receiving ends of MessageChannels. A script's guest posts to them, and NodeLoop delivers the
// messages in the poll phase, after the thread pool's results, all on the thread that drives the
// loop.
#pragma once

#include <cstdint>
#include <map>

#include "engine/loop/event.h"
#include "engine/loop/fifo.h"
#include "engine/loop/task.h"
#include "engine/world/world.h"

namespace tickwise::engine {

class NodeLoop;

// Never reused; calls on a closed port do nothing.
enum class PortId : uint32_t {};

class Ports {
 public:
  explicit Ports(NodeLoop& loop) : loop_(loop) {}

  // For guests.

  // A new port is unref'd and not receiving, as it is until it has a listener.
  PortId Open();
  void SetReceiving(PortId port, bool receiving);
  void SetRef(PortId port, bool refed);
  void Post(PortId port, CallbackId id, Site site);
  // The notice that the other end has closed: unlike a message, it is also taken by a port that is
  // not receiving, if nothing is ahead of it.
  void PostCloseNotice(PortId port, CallbackId id, Site site);
  // Queues `id` for the close phase. Its messages are dropped, unless poll is delivering them.
  void Close(PortId port, CallbackId id, Site site);

  // For the loop.

  bool empty() const { return ports_.empty(); }
  bool KeepsLoopAlive() const { return refed_count_ > 0; }
  uint64_t message_count() const { return message_count_; }
  // Ports that are opened from now on will have this number or a higher one.
  PortId next_id() const { return PortId{opened_}; }
  // Serves the signalled ports below `end`, in the order in which they were opened.
  Task RunSignalled(PortId end);
  void Snapshot(LoopSnapshot& snapshot) const;

 private:
  struct Message {
    Callback callback;
    bool is_close_notice = false;
  };
  struct Port {
    Fifo<Message> messages;
    bool receiving = false;
    bool refed = false;
    bool signalled = false;
    bool being_served = false;
    bool closing = false;
  };

  Port* Find(PortId port);
  void Add(PortId id, CallbackId callback, Site site, bool is_close_notice);
  void Signal(PortId id);
  void Drop(PortId id);
  Task Serve(PortId id);

  NodeLoop& loop_;
  std::map<PortId, Port> ports_;
  uint32_t opened_ = 0;
  uint64_t refed_count_ = 0;
  uint64_t message_count_ = 0;
};

}  // namespace tickwise::engine
