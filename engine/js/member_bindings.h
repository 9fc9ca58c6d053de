// The native half of lib/members/, which notices when a script uses a member that was never
// compared with the real runtime. BindCommon calls this while a realm boots, and the functions run
// on the thread of the script. Unlike most native functions, they also work while no script runs.

#pragma once

#include <quickjs/quickjs.h>

#include <string_view>

namespace tickwise::engine {

class ScriptGuest;
class StateDigest;

// Adds the functions that lib/binding.d.ts lists under this file's name.
void BindMembers(JSContext* context, JSValue binding);

// Adds the script's line that is running, as in "the script prints a path (line 3)".
void NoteGapWithLine(ScriptGuest& guest, std::string_view clause);

// For a native class that stands in for one of the real runtime, whose fields it lacks: listing the
// properties of an instance, as `{...timer}` does, is a gap.
JSClassExoticMethods* DoubtListing();

// False if `object` is no fallback.
bool AddStateOfFallback(JSValue object, StateDigest& digest);

}  // namespace tickwise::engine
