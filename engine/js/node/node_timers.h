// Node's Timeout and Immediate objects and the functions that make and clear them, native for
// speed; what is seldom used is in lib/node/timers.js. Scripts and NodeGuest call them on the
// script's thread.
#pragma once

#include <quickjs/quickjs.h>

#include "engine/js/node/node_guest.h"

namespace tickwise::engine {

class StateDigest;

void BindNodeTimers(JSContext* context, JSValue binding);

JSValue RunTimeout(NodeGuest& guest, CallbackId id);
JSValue RunImmediate(NodeGuest& guest, CallbackId id);
// The callback of a Timeout or an Immediate; any other value as it is.
JSValue FunctionOf(JSValue held);
void ReleaseIdleTimeout(NodeGuest& guest, CallbackId id);
// False if `object` is neither a Timeout nor an Immediate.
bool AddStateOfTimer(JSValue object, StateDigest& digest);

}  // namespace tickwise::engine
