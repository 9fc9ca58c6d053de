#include "clients/cpp/files/yaml_message.h"

#include <algorithm>
#include <cstdint>
#include <set>
#include <sstream>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "base/file.h"
#include "base/status_macros.h"
#include "google/protobuf/descriptor.h"
#include "google/protobuf/util/json_util.h"
#include "yaml-cpp/depthguard.h"
#include "yaml-cpp/eventhandler.h"

namespace tickwise::files {
namespace {

using google::protobuf::Descriptor;
using google::protobuf::EnumDescriptor;
using google::protobuf::FieldDescriptor;
using google::protobuf::Message;
using google::protobuf::Reflection;

// Aliases let a small file stand for a huge tree, or an endless one.
constexpr int kMaxYamlDepth = 100;
constexpr int kMaxYamlValues = 2'000'000;

const FieldDescriptor* FindField(const Descriptor& type, const std::string& name) {
  const FieldDescriptor* field = type.FindFieldByName(name);
  return field != nullptr ? field : type.FindFieldByCamelcaseName(name);
}

std::string FieldNames(const Descriptor& type) {
  std::vector<std::string_view> names(type.field_count());
  for (int i = 0; i < type.field_count(); ++i) names[i] = type.field(i)->name();
  return absl::StrJoin(names, ", ");
}

// IO_KIND_READ_FILE as read_file, where the first value is IO_KIND_UNSPECIFIED.
std::string ShortName(const EnumDescriptor& type, int index) {
  std::string_view prefix = type.value(0)->name();
  if (!absl::ConsumeSuffix(&prefix, "UNSPECIFIED")) prefix = "";
  return absl::AsciiStrToLower(absl::StripPrefix(type.value(index)->name(), prefix));
}

bool EqualsInAnySpelling(std::string_view a, std::string_view b) {
  return absl::EqualsIgnoreCase(absl::StrReplaceAll(a, {{"_", ""}}),
                                absl::StrReplaceAll(b, {{"_", ""}}));
}

// Not yaml-cpp's own conversion, to which 010 is eight.
template <typename Integer>
bool Decode(const YAML::Node& node, Integer& value) {
  return absl::SimpleAtoi(node.Scalar(), &value);
}
bool Decode(const YAML::Node& node, double& value) {
  return absl::SimpleAtod(node.Scalar(), &value) || YAML::convert<double>::decode(node, value);
}
bool Decode(const YAML::Node& node, float& value) {
  return absl::SimpleAtof(node.Scalar(), &value) || YAML::convert<float>::decode(node, value);
}
bool Decode(const YAML::Node& node, bool& value) {
  return YAML::convert<bool>::decode(node, value);
}

// Where one value goes: a singular field, or the end of a repeated one.
struct Slot {
  Message& message;
  const FieldDescriptor& field;

  template <typename T>
  using Setter = void (Reflection::*)(Message*, const FieldDescriptor*, T) const;

  template <typename T>
  void Store(T value, Setter<T> set, Setter<T> add) const {
    (message.GetReflection()->*(field.is_repeated() ? add : set))(&message, &field,
                                                                  std::move(value));
  }

  Message& NewMessage() const {
    const Reflection& reflection = *message.GetReflection();
    return *(field.is_repeated() ? reflection.AddMessage(&message, &field)
                                 : reflection.MutableMessage(&message, &field));
  }
};

class YamlReader {
 public:
  explicit YamlReader(std::string_view file) : file_(file) {}

  absl::Status ReadMessage(const YAML::Node& node, Message& message, int depth) {
    const Descriptor& type = *message.GetDescriptor();
    if (depth > kMaxYamlDepth) return Error(node, "this is nested too deeply");
    if (node.IsNull()) return absl::OkStatus();
    if (node.IsScalar() && type.well_known_type() != Descriptor::WELLKNOWNTYPE_UNSPECIFIED) {
      return ReadWellKnown(node, message);
    }
    if (!node.IsMap()) {
      return Error(node, "expected `field: value` pairs, with fields from: ", FieldNames(type));
    }
    std::set<const FieldDescriptor*> given;
    for (const auto& entry : node) {
      const std::string& name = entry.first.Scalar();
      const FieldDescriptor* field = FindField(type, name);
      if (field == nullptr) {
        return Error(entry.first, "unknown field `", name, "`; ", type.name(),
                     " has: ", FieldNames(type));
      }
      if (!given.insert(field).second) return Error(entry.first, "`", name, "` is given twice");
      if (const FieldDescriptor* rival = ChosenAlternative(message, *field)) {
        return Error(entry.first, "`", name, "` and `", rival->name(),
                     "` exclude each other; in a list, give each its own `-`");
      }
      // An empty value has no line of its own.
      if (entry.second.IsNull() && !field->is_repeated() && field->message_type() == nullptr) {
        return Error(entry.first, "`", name, "` has no value; quote text that is empty, is null ",
                     "or starts with #");
      }
      RETURN_IF_ERROR(ReadField(entry.second, {message, *field}, depth));
    }
    return absl::OkStatus();
  }

 private:
  template <typename... Pieces>
  absl::Status Error(const YAML::Node& node, const Pieces&... pieces) const {
    return base::ErrorAt(file_, std::max(node.Mark().line, 0) + 1, absl::StrCat(pieces...));
  }

  absl::Status Expected(std::string_view what, const YAML::Node& node, Slot slot) const {
    return Error(node, "`", slot.field.name(), "` must be ", what,
                 node.IsScalar() ? absl::StrCat(", not `", node.Scalar(), "`") : "");
  }

  static const FieldDescriptor* ChosenAlternative(const Message& message,
                                                  const FieldDescriptor& field) {
    const auto* oneof = field.real_containing_oneof();
    if (oneof == nullptr) return nullptr;
    return message.GetReflection()->GetOneofFieldDescriptor(message, oneof);
  }

  absl::Status ReadWellKnown(const YAML::Node& node, Message& message) const {
    const std::string json = absl::StrCat("\"", absl::Utf8SafeCEscape(node.Scalar()), "\"");
    if (google::protobuf::util::JsonStringToMessage(json, &message).ok()) return absl::OkStatus();
    return Error(node, "`", node.Scalar(), "` is not a ", message.GetDescriptor()->name());
  }

  absl::Status ReadField(const YAML::Node& node, Slot slot, int depth) {
    if (!slot.field.is_repeated()) return ReadValue(node, slot, depth);
    if (node.IsNull()) return absl::OkStatus();
    if (slot.field.is_map()) return ReadMap(node, slot, depth);
    if (!node.IsSequence()) return Expected("a list", node, slot);
    for (const YAML::Node& element : node) {
      RETURN_IF_ERROR(ReadValue(element, slot, depth));
    }
    return absl::OkStatus();
  }

  absl::Status ReadMap(const YAML::Node& node, Slot slot, int depth) {
    if (!node.IsMap()) return Expected("`key: value` pairs", node, slot);
    const Descriptor& type = *slot.field.message_type();
    std::set<std::string> keys;
    for (const auto& pair : node) {
      if (!keys.insert(pair.first.Scalar()).second) {
        return Error(pair.first, "`", pair.first.Scalar(), "` is given twice");
      }
      Message& entry = slot.NewMessage();
      absl::Status status = ReadValue(pair.first, {entry, *type.map_key()}, depth);
      if (status.ok()) status = ReadValue(pair.second, {entry, *type.map_value()}, depth);
      RETURN_IF_ERROR(status);
    }
    return absl::OkStatus();
  }

  absl::Status ReadValue(const YAML::Node& node, Slot slot, int depth) {
    bytes_ += node.Scalar().size();
    if (++values_ > kMaxYamlValues || bytes_ > base::kMaxFileBytes) {
      return Error(node, "the file is too large, counting what its aliases stand for");
    }
    using R = Reflection;
    constexpr std::string_view kWhole = "a whole number";
    constexpr std::string_view kNatural = "a whole number that is not negative";
    switch (slot.field.cpp_type()) {
      case FieldDescriptor::CPPTYPE_MESSAGE:
        return ReadMessage(node, slot.NewMessage(), depth + 1);
      case FieldDescriptor::CPPTYPE_STRING:
        if (!node.IsScalar()) return Expected("text; quote it if it holds `: ` or `[`", node, slot);
        slot.Store<std::string>(node.Scalar(), &R::SetString, &R::AddString);
        return absl::OkStatus();
      case FieldDescriptor::CPPTYPE_ENUM:
        return ReadEnum(node, slot);
      case FieldDescriptor::CPPTYPE_BOOL:
        return ReadScalar<bool>(node, slot, "true or false", &R::SetBool, &R::AddBool);
      case FieldDescriptor::CPPTYPE_INT32:
        return ReadScalar<int32_t>(node, slot, kWhole, &R::SetInt32, &R::AddInt32);
      case FieldDescriptor::CPPTYPE_INT64:
        return ReadScalar<int64_t>(node, slot, kWhole, &R::SetInt64, &R::AddInt64);
      case FieldDescriptor::CPPTYPE_UINT32:
        return ReadScalar<uint32_t>(node, slot, kNatural, &R::SetUInt32, &R::AddUInt32);
      case FieldDescriptor::CPPTYPE_UINT64:
        return ReadScalar<uint64_t>(node, slot, kNatural, &R::SetUInt64, &R::AddUInt64);
      case FieldDescriptor::CPPTYPE_FLOAT:
        return ReadScalar<float>(node, slot, "a number", &R::SetFloat, &R::AddFloat);
      case FieldDescriptor::CPPTYPE_DOUBLE:
        return ReadScalar<double>(node, slot, "a number", &R::SetDouble, &R::AddDouble);
    }
    return Error(node, "`", slot.field.name(), "` has a type that YAML cannot hold");
  }

  template <typename T>
  absl::Status ReadScalar(const YAML::Node& node, Slot slot, std::string_view what,
                          Slot::Setter<T> set, Slot::Setter<T> add) const {
    T value{};
    if (!node.IsScalar() || !Decode(node, value)) return Expected(what, node, slot);
    slot.Store(value, set, add);
    return absl::OkStatus();
  }

  absl::Status ReadEnum(const YAML::Node& node, Slot slot) const {
    const EnumDescriptor& type = *slot.field.enum_type();
    std::vector<std::string> names;
    for (int i = 0; i < type.value_count(); ++i) {
      const std::string name = ShortName(type, i);
      if (EqualsInAnySpelling(node.Scalar(), name) || node.Scalar() == type.value(i)->name()) {
        slot.Store(type.value(i), &Reflection::SetEnum, &Reflection::AddEnum);
        return absl::OkStatus();
      }
      if (name != "unspecified") names.push_back(name);
    }
    return Expected(absl::StrCat("one of ", absl::StrJoin(names, ", ")), node, slot);
  }

  std::string_view file_;
  int values_ = 0;
  size_t bytes_ = 0;
};

// At a stray `,` or `?`, yaml-cpp takes no input and gives empty documents until memory runs out.
// This makes a dry run throw there instead.
class StallDetector final : public YAML::EventHandler {
 public:
  void OnDocumentStart(const YAML::Mark& mark) override {
    if (mark.pos == std::exchange(last_start_, mark.pos)) {
      throw YAML::ParserException(mark, "unexpected punctuation");
    }
  }

  // NOLINTBEGIN(readability-named-parameter)
  void OnDocumentEnd() override {}
  void OnNull(const YAML::Mark&, YAML::anchor_t) override {}
  void OnAlias(const YAML::Mark&, YAML::anchor_t) override {}
  void OnScalar(const YAML::Mark&, const std::string&, YAML::anchor_t,
                const std::string&) override {}
  void OnSequenceStart(const YAML::Mark&, const std::string&, YAML::anchor_t,
                       YAML::EmitterStyle::value) override {}
  void OnSequenceEnd() override {}
  void OnMapStart(const YAML::Mark&, const std::string&, YAML::anchor_t,
                  YAML::EmitterStyle::value) override {}
  void OnMapEnd() override {}
  // NOLINTEND(readability-named-parameter)

 private:
  int last_start_ = -1;
};

std::vector<YAML::Node> LoadDocuments(const std::string& text) {
  std::istringstream stream(text);
  YAML::Parser parser(stream);
  StallDetector detector;
  while (parser.HandleNextDocument(detector)) continue;
  return YAML::LoadAll(text);
}

}  // namespace

absl::StatusOr<YAML::Node> ParseYaml(const std::string& text, std::string_view file) {
  std::vector<YAML::Node> documents;
  try {
    documents = LoadDocuments(text);
  } catch (const YAML::DeepRecursion& error) {
    // Its own message is "bad file".
    return base::ErrorAt(file, std::max(error.mark.line, 0) + 1, "this is nested too deeply");
  } catch (const YAML::Exception& error) {
    return base::ErrorAt(file, std::max(error.mark.line, 0) + 1,
                         "this is not valid YAML: " + error.msg);
  }
  std::vector<YAML::Node> filled;
  for (const YAML::Node& document : documents) {
    if (!document.IsNull()) filled.push_back(document);
  }
  if (filled.size() > 1) {
    return base::ErrorAt(file, filled[1].Mark().line + 1, "a second YAML document starts here");
  }
  return filled.empty() ? YAML::Node() : filled.front();
}

absl::Status YamlToMessage(const YAML::Node& node, std::string_view file, Message* message) {
  return YamlReader(file).ReadMessage(node, *message, 0);
}

}  // namespace tickwise::files
