// The base of the commands that ask the service about one script or program, such as `run` and
// `explore`. It has their common flags, reads FILE and connects, all on the main thread.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "cli/command.h"
#include "cli/connection.h"
#include "clients/cpp/files/subject_file.h"
#include "tickwise/v1/order_service.pb.h"

namespace tickwise::cli {

// The value of --profiles A,B.
absl::StatusOr<std::vector<std::string>> SplitProfilePair(const std::string& text);

// What the common flags mean for runs of FILE on a real Node. An absent one was not given.
struct RealRunFlags {
  std::string script;
  std::vector<std::string> arguments;
  // Each as NAME=VALUE.
  std::vector<std::string> env;
  std::optional<double> timeout_seconds;
  std::optional<double> max_stall_ms;
  std::optional<uint64_t> max_runs;
  uint64_t max_orders = 0;
};

class SubjectCommand : public Command {
 public:
  absl::StatusOr<int> Run() override;

 protected:
  virtual absl::StatusOr<int> RunOn(const files::SubjectMessage& subject, const Client& client) = 0;
  // Called if the model cannot take a script that Node may be able to run, as when RunOn fails with
  // UNIMPLEMENTED. By default it gives the refusal back.
  virtual absl::StatusOr<int> RunWithoutModel(const absl::Status& refusal);

  // The command's own parameters, with FILE and the flags that all such commands have.
  std::vector<Parameter> WithCommonParameters(std::vector<Parameter> own);
  // These two are for `own`.
  Parameter ProfileParameter();
  std::vector<Parameter> WithSearchParameters(std::vector<Parameter> own);

  const ConnectionFlags& connection_flags() const { return connection_; }
  const std::string& path() const { return path_; }
  std::string profile() const { return profile_.value_or("node24"); }
  bool has_profile() const { return profile_.has_value(); }
  void set_profile(const std::string& name) { profile_ = name; }
  bool json() const { return json_; }
  double time_limit_ms() const { return timeout_seconds_.value_or(10) * 1000; }
  uint64_t max_callbacks() const { return max_callbacks_; }
  v1::SearchLimits search_limits() const;
  // Fails if FILE is not a script that Node can open by itself.
  absl::StatusOr<RealRunFlags> real_run_flags() const;
  // Fails if `output` is FILE or another of the subject's files, under any name.
  absl::Status RefuseToOverwriteInput(const std::string& output,
                                      const files::SubjectMessage& subject) const;
  // FILE, its flags and its arguments, for another command to read the same subject. The values of
  // --env may be secrets, so each is left as VALUE.
  std::vector<std::string> InputWords() const;

 private:
  absl::StatusOr<files::SubjectMessage> ReadSubject() const;

  std::string path_;
  std::string format_;
  std::vector<std::string> arguments_;
  std::vector<std::string> env_;
  std::vector<std::string> data_files_;
  std::vector<std::string> clicks_;
  double io_latency_ms_ = 0;
  bool is_program_ = false;

  std::optional<std::string> profile_;
  bool json_ = false;
  std::optional<double> timeout_seconds_;
  uint64_t max_callbacks_ = 0;
  std::optional<double> max_stall_ms_;
  uint64_t max_orders_ = 1000;
  std::optional<uint64_t> max_paths_;
  bool ignore_clock_values_ = false;
  ConnectionFlags connection_;
};

}  // namespace tickwise::cli
