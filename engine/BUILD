# Clients and the harness reach the engine through the service. The exceptions are granted one by
# one, in the package that needs them.
package_group(
    name = "users",
    packages = [
        "//bench/...",
        "//engine/...",
        "//service/...",
    ],
)
