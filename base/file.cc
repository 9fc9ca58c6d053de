#include "base/file.h"

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <memory>

#include "absl/strings/str_cat.h"
#include "base/output_file.h"
#include "base/text.h"
#include "utf8_validity.h"

namespace tickwise::base {
namespace {

struct FileCloser {
  void operator()(std::FILE* file) const {
    if (file != stdin) std::fclose(file);
  }
};
using File = std::unique_ptr<std::FILE, FileCloser>;

absl::Status ReadError(const std::string& name) {
  const int error = errno;
  return absl::ErrnoToStatus(error, absl::StrCat("cannot read ", name));
}

}  // namespace

std::string DisplayName(const std::string& path) {
  return path == kStandardInput ? "standard input" : path;
}

absl::Status ErrorAt(std::string_view file, int line, std::string_view problem) {
  return absl::InvalidArgumentError(absl::StrCat(file, ":", line, ": ", problem));
}

absl::StatusOr<std::string> ReadFile(const std::string& path) {
  const File file(path == kStandardInput ? stdin : std::fopen(path.c_str(), "rbe"));
  if (file == nullptr) return ReadError(path);
  std::string contents;
  std::array<char, 1 << 16> buffer;
  while (const size_t size = std::fread(buffer.data(), 1, buffer.size(), file.get())) {
    contents.append(buffer.data(), size);
    if (contents.size() > kMaxFileBytes) {
      return absl::InvalidArgumentError(absl::StrCat(
          DisplayName(path), " is larger than the limit of ", kMaxFileBytes >> 20, " MiB"));
    }
  }
  if (std::ferror(file.get()) != 0) return ReadError(DisplayName(path));
  return contents;
}

absl::StatusOr<std::string> CleanText(std::string_view bytes, std::string_view file) {
  const size_t valid = std::min(utf8_range::SpanStructurallyValid(bytes), bytes.find('\0'));
  if (valid < bytes.size()) {
    const auto line = static_cast<int>(1 + std::ranges::count(bytes.substr(0, valid), '\n'));
    return ErrorAt(file, line, "this is not UTF-8 text; save the file with the encoding UTF-8");
  }
  return WithPlainLineEnds(bytes);
}

absl::StatusOr<std::string> ReadTextFile(const std::string& path) {
  const absl::StatusOr<std::string> bytes = ReadFile(path);
  return bytes.ok() ? CleanText(*bytes, DisplayName(path)) : bytes.status();
}

absl::Status WriteFile(const std::string& path, std::string_view contents) {
  OutputFile file(path);
  file.Write(contents);
  return file.Commit();
}

}  // namespace tickwise::base
