exports_files(["conformance_test.bzl"])
