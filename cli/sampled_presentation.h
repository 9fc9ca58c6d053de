// How a sample from a real Node appears on the command line. It takes the shapes of the model's
// answers, so that one reader serves for both. The commands call these on the main thread.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "base/json.h"
#include "cli/real_node.h"
#include "runtimes/sample/comparison.h"
#include "runtimes/sample/sample.h"
#include "tickwise/v1/order_service.pb.h"

namespace tickwise::cli {

using ComparedSamples = std::array<sample::ComparedSample, 2>;

// In all of these, `why` says why the model gave no answer, and texts are whole lines.

v1::Exploration AsExploration(const sample::Sample& sample, const std::string& why);
// Possible or unknown.
v1::CheckResponse AsJudgement(const sample::Sample& sample, const sample::Sought& sought);

std::string ListSampledOrders(const std::vector<sample::Order>& orders, const RealNode& node);
// What was tried, and what limited it.
std::string SummarizeSample(const sample::Sample& sample, const RealNode& node);
std::string DescribeWhySampled(const std::string& why);
std::string DescribeSampledJudgement(const v1::CheckResponse& judgement,
                                     const sample::Sample& sample, const RealNode& node);
std::string DescribeSampledDiff(const ComparedSamples& sides, const std::vector<RealNode>& nodes);

std::vector<base::JsonObject> SampledOrdersJson(const std::vector<sample::Order>& orders,
                                                const RealNode& node);
// These add what the model's answer lacks, and return `json`.
base::JsonObject& AddSampleFields(const sample::Sample& sample, const RealNode& node,
                                  base::JsonObject& json);
base::JsonObject& AddJudgementFields(const sample::Sample& sample, const RealNode& node,
                                     const std::string& why, base::JsonObject& json);

}  // namespace tickwise::cli
