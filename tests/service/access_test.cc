#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <map>
#include <optional>
#include <string>

#include "service/server/tokens.h"
#include "tests/service/server_fixture.h"

namespace tickwise::service {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;
using enum absl::StatusCode;

std::string Pem(const std::string& name) { return "tests/service/" + name + ".pem"; }

class AccessTest : public ServerTest {
 protected:
  static std::string TokenFile() {
    std::string path = testing::TempDir() + "/tokens";
    std::ofstream(path) << "red red-secret\nred red-spare\nblue blue-secret\n";
    return path;
  }

  void RestartWithTls(const std::string& client_ca) {
    Restart({.tls_certificate_file = Pem("server"),
             .tls_key_file = Pem("server.key"),
             .tls_client_ca_file = client_ca});
  }

  Client With(ConnectionOptions options) {
    options.address = server().addresses()[0];
    return Client::Connect(options).value();
  }

  Client WithCertificate(const std::string& name) {
    return With(
        {.ca_file = Pem("ca"), .certificate_file = Pem(name), .key_file = Pem(name + ".key")});
  }

  static void ExpectLoopsArePrivate(const Client& owner, const Client& other) {
    const std::string id = owner.CreateLoop(Text{"request_id: 'same'"}).value().id();
    const Text request{"loop_id: '" + id + "'"};
    EXPECT_EQ(other.ListLoops({}).value().loops_size(), 0);
    EXPECT_THAT(other.GetLoop(id), FailsWith(kNotFound, "no loop"));
    EXPECT_THAT(other.NextTick(request), FailsWith(kNotFound, "no loop"));
    EXPECT_THAT(other.Advance(request), FailsWith(kNotFound, "no loop"));
    EXPECT_THAT(other.Attach(id, {}, nullptr), FailsWith(kNotFound, "no loop"));
    EXPECT_THAT(other.DeleteLoop(id), FailsWith(kNotFound, "no loop"));
    EXPECT_NE(other.CreateLoop(Text{"request_id: 'same'"}).value().id(), id);
    EXPECT_EQ(owner.ListLoops({}).value().loops_size(), 1);
  }
};

TEST_F(AccessTest, AMissingOrWrongTokenIsRefused) {
  Restart({.token_file = TokenFile()});

  for (const char* token : {"", "wrong", "red", "red-secre", "red-secretred-secret"}) {
    const Client stranger = With({.token = token});
    const auto refused = FailsWith(kUnauthenticated, "bearer token");
    EXPECT_THAT(stranger.ListProfiles(), refused);
    EXPECT_THAT(stranger.Run(Text{"program {}"}), refused);
    EXPECT_THAT(stranger.CreateLoop({}), refused);
    EXPECT_THAT(stranger.Advance({}), refused);
    EXPECT_THAT(stranger.Attach("", {}, nullptr), refused);
  }
  EXPECT_THAT(With({.token = "red-secret"}).Run(Text{"program {}"}), Succeeds());
}

TEST_F(AccessTest, ATokenFileInUtf16IsRefusedRatherThanCutAtItsFirstZeroByte) {
  const std::string path = testing::TempDir() + "/utf16";
  std::ofstream(path) << std::string("c\0i\0 \0s\0", 8);

  EXPECT_THAT(Server::Start({.listen = {"127.0.0.1:0"}, .token_file = path}),
              FailsWith(kInvalidArgument, "saved as UTF-8"));
}

TEST_F(AccessTest, ALoopBelongsToTheNameOfItsToken) {
  Restart({.token_file = TokenFile()});

  ExpectLoopsArePrivate(With({.token = "red-secret"}), With({.token = "blue-secret"}));
  EXPECT_EQ(With({.token = "red-spare"}).ListLoops({}).value().loops_size(), 1);
}

TEST_F(AccessTest, TlsNeedsAClientThatTrustsTheServer) {
  RestartWithTls("");

  EXPECT_THAT(With({.ca_file = Pem("ca")}).ListProfiles(), Succeeds());
  EXPECT_THAT(With({.ca_file = Pem("stranger")}).ListProfiles(), FailsWith(kUnavailable, ""));
  EXPECT_THAT(With({}).ListProfiles(), FailsWith(kUnavailable, "as a server with TLS does"));
}

TEST_F(AccessTest, AMissingOrForeignClientCertificateIsRefused) {
  RestartWithTls(Pem("ca"));

  EXPECT_THAT(With({.ca_file = Pem("ca")}).ListProfiles(), FailsWith(kUnavailable, ""));
  EXPECT_THAT(WithCertificate("stranger").ListProfiles(), FailsWith(kUnavailable, ""));
  ExpectLoopsArePrivate(WithCertificate("red"), WithCertificate("blue"));
}

TEST_F(AccessTest, ACertificatesSubjectNamesItsQuota) {
  Restart({.tls_certificate_file = Pem("server"),
           .tls_key_file = Pem("server.key"),
           .tls_client_ca_file = Pem("ca"),
           .quotas = {.loops = {.by_identity = {{"CN=red", 0}}}}});

  EXPECT_THAT(WithCertificate("red").CreateLoop({}),
              FailsWith(kResourceExhausted, "--quota-loops"));
  EXPECT_THAT(WithCertificate("blue").CreateLoop({}), Succeeds());
}

TEST_F(AccessTest, AClientTakesItsAddressAndTlsFromTheEnvironment) {
  RestartWithTls(Pem("ca"));
  const std::map<const char*, std::string> variables = {
      {"TICKWISE_SERVER", server().addresses()[0]},
      {"TICKWISE_TLS_CA", Pem("ca")},
      {"TICKWISE_CLIENT_CERT", Pem("red")},
      {"TICKWISE_CLIENT_KEY", Pem("red.key")}};
  for (const auto& [name, value] : variables) setenv(name, value.c_str(), /*replace=*/1);
  const absl::StatusOr<Client> red = Client::Connect({});
  for (const auto& [name, value] : variables) unsetenv(name);

  EXPECT_THAT(WithCertificate("red").GetLoop(red.value().CreateLoop({}).value().id()), Succeeds());
}

TEST_F(AccessTest, ListeningBeyondLoopbackNeedsAuthenticationOrAFlag) {
  for (const char* address : {"0.0.0.0:0", "[::]:0"}) {
    EXPECT_THAT(Server::Start({.listen = {address}}),
                FailsWith(kInvalidArgument, "--allow-unauthenticated"));
  }
}

TEST_F(AccessTest, AnAddressInUseIsNotShared) {
  // A path for a socket must be short, and the name of the test's own folder is not.
  std::string folder = "/tmp/tickwise-XXXXXX";
  ASSERT_NE(mkdtemp(folder.data()), nullptr);
  for (const std::string& address : {"unix:" + folder + "/socket", std::string("127.0.0.1:0")}) {
    Restart({.listen = {address}});
    EXPECT_THAT(Server::Start({.listen = server().addresses()}),
                FailsWith(kFailedPrecondition, "already in use"));
    EXPECT_THAT(client().ListProfiles(), Succeeds());
  }
  std::filesystem::remove_all(folder);
}

TEST_F(AccessTest, ALoopIsNotFoundAfterARestart) {
  Create("request_id: 'same'");
  const std::string before = loop_id();

  Restart({});
  Create("request_id: 'same'");

  EXPECT_THAT(client().GetLoop(before), FailsWith(kNotFound, "in memory only"));
}

TEST(TokensTest, ReadsAFileAsPeopleSaveIt) {
  const Tokens tokens =
      Tokens::Parse("\xEF\xBB\xBF# CI\r\n\r  équipe\tone \r\ntwo", "tokens").value();

  EXPECT_EQ(tokens.Identify("Bearer one"), "équipe");
  EXPECT_EQ(tokens.Identify("bearer two"), "line 4");
  EXPECT_EQ(tokens.Identify("Bearer "), std::nullopt);
}

TEST(TokensTest, ABadLineIsNamedWithoutItsToken) {
  for (const char* text : {"a\nb secret c", "secret\nb secret", "a\nsecret #note", "a\nsecreté"}) {
    const absl::Status status = Tokens::Parse(text, "tokens").status();
    EXPECT_THAT(status, FailsWith(kInvalidArgument, "tokens:2:"));
    EXPECT_THAT(status.message(), Not(HasSubstr("secret")));
  }
  EXPECT_THAT(Tokens::Parse("# none\n", "tokens"), FailsWith(kInvalidArgument, "no token"));
}

}  // namespace
}  // namespace tickwise::service
