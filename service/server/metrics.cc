#include "service/server/metrics.h"

#include <exception>
#include <utility>

#include "absl/strings/str_cat.h"
#include "prometheus/counter.h"
#include "prometheus/exposer.h"
#include "prometheus/histogram.h"
#include "prometheus/metric_family.h"
#include "prometheus/registry.h"

namespace tickwise::service {
namespace {

class GaugeReader final : public prometheus::Collectable {
 public:
  explicit GaugeReader(std::vector<Metrics::Gauge> gauges) : gauges_(std::move(gauges)) {}

  std::vector<prometheus::MetricFamily> Collect() const override {
    std::vector<prometheus::MetricFamily> families;
    for (const Metrics::Gauge& gauge : gauges_) {
      families.push_back({gauge.name, gauge.help, prometheus::MetricType::Gauge, {{}}});
      families.back().metric[0].gauge.value = gauge.read();
    }
    return families;
  }

 private:
  const std::vector<Metrics::Gauge> gauges_;
};

class PrometheusMetrics final : public Metrics {
 public:
  PrometheusMetrics(const std::string& address, std::vector<Gauge> gauges)
      : gauges_(std::make_shared<GaugeReader>(std::move(gauges))), exposer_(address) {
    exposer_.RegisterCollectable(registry_);
    exposer_.RegisterCollectable(gauges_);
  }

  int port() const override { return exposer_.GetListeningPorts().front(); }

  void CountCall(std::string_view method, absl::StatusCode code, double seconds) override {
    prometheus::Labels labels = {{"method", std::string(method)}};
    durations_.Add(labels, buckets_).Observe(seconds);
    labels["code"] = absl::StatusCodeToString(code);
    calls_.Add(labels).Increment();
  }

 private:
  const prometheus::Histogram::BucketBoundaries buckets_ = {0.001, 0.01, 0.1, 1, 10, 100};
  const std::shared_ptr<prometheus::Registry> registry_ = std::make_shared<prometheus::Registry>();
  prometheus::Family<prometheus::Counter>& calls_ = prometheus::BuildCounter()
                                                        .Name("tickwise_calls_total")
                                                        .Help("Calls that have ended.")
                                                        .Register(*registry_);
  prometheus::Family<prometheus::Histogram>& durations_ = prometheus::BuildHistogram()
                                                              .Name("tickwise_call_seconds")
                                                              .Help("How long calls took.")
                                                              .Register(*registry_);
  const std::shared_ptr<GaugeReader> gauges_;
  prometheus::Exposer exposer_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Metrics>> Metrics::Serve(const std::string& address,
                                                        std::vector<Gauge> gauges) {
  try {
    return std::make_unique<PrometheusMetrics>(address, std::move(gauges));
  } catch (const std::exception& error) {
    return absl::FailedPreconditionError(
        absl::StrCat("cannot serve metrics on ", address, ": ", error.what()));
  }
}

}  // namespace tickwise::service
