# Who may use each layer (docs/architecture.md). All may use base/.

package_group(
    name = "proto_users",
    packages = [
        "//bench/...",
        "//cli/...",
        "//clients/...",
        "//conformance/...",
        "//runtimes/...",
        "//service/...",
        "//tests/...",
    ],
)

package_group(
    name = "engine_users",
    packages = [
        "//bench/...",
        "//engine/...",
        "//service/...",
        "//tests/...",
    ],
)

package_group(
    name = "service_users",
    packages = [
        "//bench/...",
        "//service/...",
        "//tests/...",
    ],
)

# For the public //service:server: users' own code, and of ours only the command line and tests.
package_group(
    name = "service_linkers",
    packages = [
        "-//base/...",
        "-//clients/...",
        "-//conformance/...",
        "-//engine/...",
        "-//proto/...",
        "-//runtimes/...",
        "public",
    ],
)

package_group(
    name = "client_users",
    packages = [
        "-//base/...",
        "-//engine/...",
        "-//proto/...",
        "-//service/...",
        "public",
    ],
)

package_group(
    name = "runtime_users",
    packages = [
        "//bench/...",
        "//cli/...",
        "//conformance/...",
        "//runtimes/...",
        "//tests/...",
    ],
)

package_group(
    name = "conformance_users",
    packages = [
        "//bench/...",
        "//cli/...",
        "//conformance/...",
        "//tests/...",
    ],
)
