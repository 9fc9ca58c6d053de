// The order of a plain run, and what only the standard allows. conformance/tables/browser.yaml
// holds the cases that are run on a real Chromium.

#include "engine/js/page/page_subject.h"

#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/str_join.h"
#include "engine/explore/explore.h"
#include "engine/loop/run.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace tickwise::engine {
namespace {

using ::testing::Contains;
using ::testing::HasSubstr;
using ::testing::UnorderedElementsAre;

struct Page final : Observer {
  explicit Page(const std::string& source, std::vector<UserEvent> user_events = {}) {
    const Script script{.files = {{"app.js", "const log = console.log;" + source}},
                        .entry = "app.js"};
    subject = MakePageSubject(script, std::move(user_events)).value();
    result = RunOnce(*subject, {}, *this).value();
    search = Explore(*subject, {}, [this](const Order& order) {
               orders.push_back(absl::StrJoin(order.lines, " "));
             }).value_or(Exploration());
  }

  void OnOutput(Stream stream, std::string_view text) override {
    (stream == Stream::kStdout ? output : errors) += text;
  }
  bool WantsEvents() const override { return true; }

  std::string Follow(const std::string& witness) {
    output.clear();
    const auto followed = RunOnce(*subject, {.witness = witness}, *this);
    return followed.ok() ? output : followed.status().ToString();
  }

  std::unique_ptr<Subject> subject;
  RunResult result;
  std::string output;
  std::string errors;
  Exploration search;
  std::vector<std::string> orders;
};

TEST(PageTest, MessagesAndTimersInterleaveButKeepTheirOwnOrder) {
  const Page page(R"(
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = (event) => log(event.data);
      port2.postMessage('m1');
      setTimeout(log, 0, 't');
      port2.postMessage('m2');)");
  EXPECT_EQ(page.output, "m1\nt\nm2\n");
  EXPECT_TRUE(page.search.complete);
  EXPECT_THAT(page.orders, UnorderedElementsAre("m1 t m2", "m1 m2 t", "t m1 m2"));
}

TEST(PageTest, PortsKeepToTheStandardsOrderOrToChromiums) {
  const Page page(R"(
      for (const name of ['a', 'b']) {
        const { port1, port2 } = new MessageChannel();
        port1.onmessage = (event) => log(name + event.data);
        for (const number of [1, 2, 3]) port2.postMessage(number);
      })");
  EXPECT_EQ(page.output, "a1\nb1\na2\na3\nb2\nb3\n");
  EXPECT_TRUE(page.search.complete);
  EXPECT_THAT(page.orders, UnorderedElementsAre("a1 b1 a2 a3 b2 b3", "a1 a2 a3 b1 b2 b3"));
}

TEST(PageTest, AReleasedWitnessIsRefusedOnlyIfItsRunMissedAnEvent) {
  const std::string source =
      "location.hash = 'a'; setTimeout(log, 1, 't'); postMessage(1); onmessage = () => log('m');";
  EXPECT_EQ(Page(source).Follow("tw1.browser.879852f5.rp1c1"), "t\nm\n");
  EXPECT_THAT(Page("addEventListener('hashchange', () => log('h')); " + source)
                  .Follow("tw1.browser.60190069.rp1c1"),
              HasSubstr("a release that sent no hashchange"));
}

TEST(PageTest, ReleasedWitnessesOfPortsAndSignalsKeepTheirOrders) {
  Page page(
      "for (const name of ['a', 'b']) {"
      "  const { port1, port2 } = new MessageChannel();"
      "  port1.onmessage = () => log(name);"
      "  port2.postMessage(0);"
      "}"
      "AbortSignal.timeout(0).onabort = () => log('c');"
      "AbortSignal.timeout(0).onabort = () => log('d');");
  EXPECT_THAT(page.orders, UnorderedElementsAre("a b c d", "a c b d", "a c d b", "c a b d",
                                                "c a d b", "c d a b"));
  EXPECT_EQ(page.Follow("tw1.browser.f37bb2fc.rrpccc"), "a\nb\nc\nd\n");
  EXPECT_EQ(page.Follow("tw1.browser.f37bb2fc.rrpc2cc1"), "c\na\nd\nb\n");
  EXPECT_EQ(page.Follow("tw1.browser.f37bb2fc.rrpc2c2c"), "c\nd\na\nb\n");
}

TEST(PageTest, OnlyTheStandardLetsATaskInBeforeDomContentLoaded) {
  const Page page(R"(
      document.addEventListener('readystatechange', () => setTimeout(log, 0, 't'), { once: true });
      document.addEventListener('DOMContentLoaded', () => log('parsed'));)");
  EXPECT_EQ(page.output, "parsed\nt\n");
  EXPECT_THAT(page.orders, UnorderedElementsAre("parsed t", "t parsed"));
}

TEST(PageTest, AFrameCanComeAnywhere) {
  const Page page(
      "requestAnimationFrame(() => log('f')); setTimeout(log, 0, 'a');"
      "setTimeout(log, 50, 'b');");
  EXPECT_EQ(page.output, "a\nf\nb\n");
  EXPECT_TRUE(page.search.complete);
  EXPECT_THAT(page.orders, UnorderedElementsAre("f a b", "a f b", "a b f"));
}

TEST(PageTest, ChromiumAndTheStandardDifferOnWhenAnErrorIsReported) {
  const Page page(R"(
      addEventListener('error', () => log('error'));
      setTimeout(() => { queueMicrotask(() => log('microtask')); throw new Error('x'); });)");
  EXPECT_EQ(page.output, "error\nmicrotask\n");
  EXPECT_EQ(page.errors, "Uncaught Error: x\n");
  EXPECT_EQ(page.result.exit_code, 0);
  EXPECT_THAT(page.orders, UnorderedElementsAre("error microtask", "microtask error"));
}

TEST(PageTest, AClickComesNoSoonerThanItsTime) {
  const Page page(
      "document.getElementById('go').onclick = () => log('click');"
      "setTimeout(log, 10, 'a'); setTimeout(log, 30, 'b');",
      {{"#go", "click", Millis(20)}});
  EXPECT_EQ(page.output, "a\nclick\nb\n");
  EXPECT_THAT(page.search.assumptions, Contains(HasSubstr("#go")));
}

TEST(PageTest, AClickOnNothingIsAWarning) {
  const Page page("", {{"#go", "click"}});
  EXPECT_THAT(page.result.warnings, Contains(HasSubstr("finds no element #go")));
  EXPECT_FALSE(page.search.complete);
}

TEST(PageTest, WhatIsNotModelledEndsTheRunOrLeavesTheSearchIncomplete) {
  EXPECT_EQ(Page("new MutationObserver(log)").result.reason, EndReason::kUnsupported);
  EXPECT_EQ(Page("if (").result.reason, EndReason::kInvalidSource);
  EXPECT_FALSE(Page("document.startViewTransition(log)").search.complete);
  EXPECT_THAT(Page("log(document.title)").search.causes, Contains(HasSubstr("title")));
  EXPECT_THAT(Page("log(new MouseEvent('click').clientX)").search.causes,
              Contains(HasSubstr("clientX")));
  EXPECT_THAT(Page("log(window.innerWidth)").search.causes, Contains(HasSubstr("innerWidth")));
  EXPECT_THAT(Page("\nvar name = 1").search.causes, Contains(HasSubstr("line 2 is window.name")));
  EXPECT_THAT(Page("var history = []").search.causes, Contains(HasSubstr("history")));
  EXPECT_THAT(Page("location.search = 'a'").search.causes, Contains(HasSubstr("location.search")));
  EXPECT_THAT(Page("addEventListener('resize', log)").result.warnings,
              Contains(HasSubstr("listens for resize on line 1")));
  EXPECT_THAT(Page("({setTimeout}).setTimeout(log)").search.causes,
              Contains(HasSubstr("another object")));
  EXPECT_THAT(Page("fetch('/', {mode: 'cors'})").search.causes, Contains(HasSubstr("{mode}")));
  EXPECT_THAT(Page("new Proxy(new AbortController(), {}).abort()").search.causes,
              Contains(HasSubstr("another object")));
  EXPECT_THAT(Page("Promise.reject({toString: log})").search.causes,
              Contains(HasSubstr("its own text")));
  EXPECT_TRUE(Page("document.body.mine = 1; log(document.body.mine)").search.complete);
  EXPECT_TRUE(Page("setImmediate(log)").search.complete);
}

}  // namespace
}  // namespace tickwise::engine
