#include "engine/node/ports.h"

#include <algorithm>
#include <cstddef>
#include <utility>

#include "engine/node/node_loop.h"

namespace tickwise::engine {
namespace {

// A port that keeps receiving gives way to the loop after this many messages, or its backlog.
constexpr size_t kMessagesPerPoll = 1000;

}  // namespace

PortId Ports::Open() {
  const PortId id{opened_++};
  ports_[id];
  return id;
}

void Ports::SetReceiving(PortId port, bool receiving) {
  Port* found = Find(port);
  if (found == nullptr) return;
  found->receiving = receiving;
  if (receiving && !found->messages.empty()) Signal(port);
}

void Ports::SetRef(PortId port, bool refed) {
  Port* found = Find(port);
  if (found == nullptr || std::exchange(found->refed, refed) == refed) return;
  refed ? ++refed_count_ : --refed_count_;
}

void Ports::Post(PortId port, CallbackId id, Site site) { Add(port, id, site, false); }

void Ports::PostCloseNotice(PortId port, CallbackId id, Site site) { Add(port, id, site, true); }

void Ports::Close(PortId port, CallbackId id, Site site) {
  Port* found = Find(port);
  if (found == nullptr || std::exchange(found->closing, true)) return;
  if (!found->being_served) Drop(port);
  loop_.io().CloseHandle(id, site);
}

void Ports::Drop(PortId id) {
  const Port& port = *Find(id);
  for (const Message& message : port.messages) loop_.NoteCancelled(message.callback);
  message_count_ -= port.messages.size();
  SetRef(id, false);
  ports_.erase(id);
}

Ports::Port* Ports::Find(PortId port) {
  const auto found = ports_.find(port);
  return found == ports_.end() ? nullptr : &found->second;
}

void Ports::Add(PortId id, CallbackId callback, Site site, bool is_close_notice) {
  Port* port = Find(id);
  if (port == nullptr) return;
  port->messages.Push({loop_.Enqueue(CallbackKind::kMessage, callback, site), is_close_notice});
  ++message_count_;
  Signal(id);
}

void Ports::Signal(PortId id) {
  Port* port = Find(id);
  if (port != nullptr && !std::exchange(port->signalled, true)) loop_.WakeUp();
}

Task Ports::RunSignalled(PortId end) {
  for (auto next = ports_.begin(); next != ports_.end() && next->first < end;) {
    const PortId id = next->first;
    if (Port& port = next->second; std::exchange(port.signalled, false)) {
      port.being_served = true;
      co_await Serve(id);
      port.being_served = false;
      if (port.closing) Drop(id);
    }
    next = ports_.upper_bound(id);
  }
  co_return Outcome::kReturned;
}

// Node's MessagePort::OnMessage.
Task Ports::Serve(PortId id) {
  for (size_t left = std::max(Find(id)->messages.size(), kMessagesPerPoll); left > 0; --left) {
    Port* port = Find(id);
    if (port == nullptr || port->messages.empty() ||
        !(port->receiving || port->messages[0].is_close_notice)) {
      co_return Outcome::kReturned;
    }
    --message_count_;
    Outcome outcome = co_await loop_.Call(CallbackKind::kMessage, port->messages.Pop().callback);
    outcome = co_await loop_.EndScope(outcome);
    if (outcome != Outcome::kReturned) break;
  }
  Signal(id);
  co_return Outcome::kReturned;
}

void Ports::Snapshot(LoopSnapshot& snapshot) const {
  // All else about a port follows from the callbacks that have run.
  for (const auto& [id, port] : ports_) snapshot.values.push_back(port.signalled ? 1 : 0);
}

}  // namespace tickwise::engine
