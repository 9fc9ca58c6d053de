// A build step: compile_library FOLDER FILE... writes, for each file, a line "NAME SIZE" and then
// that many bytes of bytecode. NAME is the path below FOLDER, without its ending. A ".txt" file
// goes in as it is.

#include <fstream>
#include <iostream>
#include <optional>
#include <span>
#include <sstream>
#include <string>
#include <string_view>

#include "engine/js/quickjs/bytecode.h"

int main(int argc, char** argv) {
  const std::span<char*> arguments(argv, argc);
  const std::string_view folder = arguments[1];
  int status = 0;
  for (const std::string path : arguments.subspan(2)) {
    const std::string name = path.substr(folder.size(), path.rfind('.') - folder.size());
    std::ostringstream source;
    source << std::ifstream(path).rdbuf();
    tickwise::engine::Bytecode code{.bytes = source.str(), .error = std::nullopt};
    if (path.ends_with(".js")) {
      code = Compile(source.view(), "node:" + name, tickwise::engine::CodeKind::kLibrary);
    }
    if (code.error) {
      std::cerr << *code.error << '\n';
      status = 1;
    }
    std::cout << name << ' ' << code.bytes.size() << '\n' << code.bytes;
  }
  return status;
}
