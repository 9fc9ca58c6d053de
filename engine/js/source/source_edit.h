#ifndef TICKWISE_ENGINE_JS_SOURCE_SOURCE_EDIT_H_
#define TICKWISE_ENGINE_JS_SOURCE_SOURCE_EDIT_H_

#include <cstddef>
#include <string>

namespace tickwise::engine {

// Replaces `size` bytes of a source.
struct SourceEdit {
  size_t offset = 0;
  size_t size = 0;
  std::string text;
};

}  // namespace tickwise::engine

#endif  // TICKWISE_ENGINE_JS_SOURCE_SOURCE_EDIT_H_
