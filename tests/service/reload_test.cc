#include <filesystem>
#include <fstream>
#include <string>

#include "base/file.h"
#include "tests/service/server_fixture.h"

namespace tickwise::service {
namespace {

using enum absl::StatusCode;

class ReloadTest : public ServerTest {
 protected:
  static std::string Sample(const std::string& name) { return "tests/service/" + name + ".pem"; }
  static std::string Contents(const std::string& name) {
    return base::ReadFile(Sample(name)).value();
  }
  static std::string Put(const std::string& name, const std::string& text) {
    std::string path = testing::TempDir() + "/reloaded-" + name;
    std::ofstream(path) << text;
    return path;
  }

  void RestartWithCertificates(const std::string& client_authority = "") {
    Restart({.listen = {"127.0.0.1:0", "127.0.0.1:0"},
             .tls_certificate_file = Put("cert", Contents("server")),
             .tls_key_file = Put("key", Contents("server.key")),
             .tls_client_ca_file = client_authority,
             .token_file = Put("tokens", "red one")});
  }

  Client To(ConnectionOptions options, int port = 0) {
    options.address = server().addresses().at(port);
    return Client::Connect(options).value();
  }
};

TEST_F(ReloadTest, ANewTokenFindsTheLoopsOfItsNameAndTheOldOneIsRefused) {
  Restart({.token_file = Put("tokens", "red old")});
  const Client before = To({.token = "old"});
  const std::string id = before.CreateLoop({}).value().id();

  Put("tokens", "red new");
  ASSERT_THAT(server().Reload(), Succeeds());

  EXPECT_THAT(To({.token = "new"}).GetLoop(id), Succeeds());
  EXPECT_THAT(before.GetLoop(id), FailsWith(kUnauthenticated, "not valid"));
}

TEST_F(ReloadTest, ABareTokenKeepsItsLoopsWhenItsLineMoves) {
  Restart({.token_file = Put("tokens", "first")});
  const std::string id = To({.token = "first"}).CreateLoop({}).value().id();

  Put("tokens", "second\nfirst");
  ASSERT_THAT(server().Reload(), Succeeds());

  EXPECT_THAT(To({.token = "first"}).GetLoop(id), Succeeds());
  EXPECT_THAT(To({.token = "second"}).GetLoop(id), FailsWith(kNotFound, "no loop"));
}

TEST_F(ReloadTest, AnOpenStreamEndsOnlyIfItsTokenIsWithdrawn) {
  Restart({.token_file = Put("tokens", "red one")});
  const Client red = To({.token = "one"});
  const Text loop{"loop_id: '" + red.CreateLoop(Text{"clock: CLOCK_WALL"}).value().id() + "'"};
  int messages = 0;

  const absl::Status status = red.WatchEvents(loop, [&](const auto&) {
    Put("tokens", ++messages == 1 ? "red one\nblue two" : "blue two");
    EXPECT_THAT(server().Reload(), Succeeds());
    if (messages == 1) {
      EXPECT_THAT(red.SetImmediate(loop), Succeeds());
    }
    return true;
  });

  EXPECT_GE(messages, 2);
  EXPECT_THAT(status, FailsWith(kUnauthenticated, "withdrawn"));
}

TEST_F(ReloadTest, EachPortShowsTheNewCertificateAndConnectionsStay) {
  RestartWithCertificates();
  const Client before = To({.ca_file = Sample("ca"), .token = "one"});
  const std::string id = before.CreateLoop({}).value().id();

  Put("cert", Contents("renewed"));
  Put("key", Contents("renewed.key"));
  ASSERT_THAT(server().Reload(), Succeeds());

  EXPECT_THAT(before.GetLoop(id), Succeeds());
  for (const int port : {0, 1}) {
    EXPECT_THAT(To({.ca_file = Sample("renewed"), .token = "one"}, port).GetLoop(id), Succeeds());
    EXPECT_THAT(To({.ca_file = Sample("ca"), .token = "one"}, port).GetLoop(id),
                FailsWith(kUnavailable, ""));
  }
}

TEST_F(ReloadTest, ANewAuthorityDecidesWhichClientsConnect) {
  RestartWithCertificates(Put("authority", Contents("ca")));
  const auto as = [this](const std::string& name) {
    return To({.ca_file = Sample("ca"),
               .certificate_file = Sample(name),
               .key_file = Sample(name + ".key"),
               .token = "one"});
  };

  Put("authority", Contents("stranger"));
  ASSERT_THAT(server().Reload(), Succeeds());

  EXPECT_THAT(as("stranger").ListProfiles(), Succeeds());
  EXPECT_THAT(as("red").ListProfiles(), FailsWith(kUnavailable, ""));
}

TEST_F(ReloadTest, ABadFileIsNamedAndChangesNothing) {
  const struct {
    std::string file, text, message;
  } cases[] = {
      {"tokens", "red two three", "reloaded-tokens:1:"},
      {"tokens", "", "holds no token"},
      {"key", Contents("renewed.key"), "reloaded-key is not the key of"},
      {"key", Contents("server"), "reloaded-key holds no private key"},
      {"cert", "", "reloaded-cert holds no certificate"},
      {"cert", Contents("server") + Contents("ca").substr(0, 200), "unfinished certificate"},
  };
  for (const auto& [file, text, message] : cases) {
    RestartWithCertificates();
    Put("tokens", "red two");
    Put(file, text);

    EXPECT_THAT(server().Reload(), FailsWith(kInvalidArgument, message));
    EXPECT_THAT(To({.ca_file = Sample("ca"), .token = "one"}).ListProfiles(), Succeeds());
  }
}

}  // namespace
}  // namespace tickwise::service
