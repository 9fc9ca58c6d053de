#include "service/server/metrics.h"

#include <utility>

#include "base/text.h"
#include "prometheus/counter.h"
#include "prometheus/histogram.h"
#include "prometheus/metric_family.h"
#include "prometheus/registry.h"
#include "prometheus/text_serializer.h"

namespace tickwise::service {
namespace {

void AddSample(double value, const prometheus::Labels& labels, prometheus::MetricFamily& family) {
  prometheus::ClientMetric& sample = family.metric.emplace_back();
  sample.gauge.value = sample.counter.value = value;
  for (const auto& [name, text] : labels) sample.label.push_back({name, base::ToUtf8(text)});
}

class PrometheusMetrics final : public Metrics {
 public:
  PrometheusMetrics(std::vector<Reading> readings, std::vector<GaugeByIdentity> by_identity)
      : readings_(std::move(readings)), by_identity_(std::move(by_identity)) {}

  void CountCall(const CallRecord& call, absl::StatusCode code, double seconds) override {
    const std::string method(call.method);
    const std::string code_name = absl::StatusCodeToString(code);
    durations_.Add({{"method", method}}, buckets_).Observe(seconds);
    calls_.Add({{"method", method}, {"code", code_name}}).Increment();
    if (!call.refusal.ok()) return;
    const std::string identity = base::ToUtf8(call.caller.identity);
    identity_calls_.Add({{"identity", identity}, {"code", code_name}}).Increment();
    identity_seconds_.Add({{"identity", identity}, {"method", method}}).Increment(seconds);
  }

  std::string Scrape() const override {
    using enum prometheus::MetricType;
    std::vector<prometheus::MetricFamily> families = registry_.Collect();
    for (const Reading& reading : readings_) {
      families.push_back(
          {reading.name, reading.help, reading.name.ends_with("_total") ? Counter : Gauge, {}});
      AddSample(reading.read(), reading.labels, families.back());
    }
    for (const GaugeByIdentity& gauge : by_identity_) {
      families.push_back({gauge.name, gauge.help, Gauge, {}});
      for (const auto& [identity, value] : gauge.read()) {
        AddSample(static_cast<double>(value), {{"identity", identity}}, families.back());
      }
    }
    return prometheus::TextSerializer().Serialize(families);
  }

 private:
  using Counters = prometheus::Family<prometheus::Counter>;

  Counters& AddCounters(const std::string& name, const std::string& help) {
    return prometheus::BuildCounter().Name(name).Help(help).Register(registry_);
  }

  const std::vector<Reading> readings_;
  const std::vector<GaugeByIdentity> by_identity_;
  const prometheus::Histogram::BucketBoundaries buckets_ = {0.001, 0.01, 0.1, 1, 10, 100};
  prometheus::Registry registry_;
  Counters& calls_ = AddCounters("tickwise_calls_total", "Calls that have ended.");
  Counters& identity_calls_ =
      AddCounters("tickwise_identity_calls_total", "An identity's calls that have ended.");
  Counters& identity_seconds_ =
      AddCounters("tickwise_identity_call_seconds_total", "How long they took together.");
  prometheus::Family<prometheus::Histogram>& durations_ = prometheus::BuildHistogram()
                                                              .Name("tickwise_call_seconds")
                                                              .Help("How long calls took.")
                                                              .Register(registry_);
};

}  // namespace

std::unique_ptr<Metrics> Metrics::Make(std::vector<Reading> readings,
                                       std::vector<GaugeByIdentity> by_identity) {
  return std::make_unique<PrometheusMetrics>(std::move(readings), std::move(by_identity));
}

}  // namespace tickwise::service
