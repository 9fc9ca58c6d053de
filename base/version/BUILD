# The release's number. Apart from //base, so that a new one rebuilds little.

load("//base:folder.bzl", "cc_folder")

package(default_visibility = ["//:__subpackages__"])

cc_folder(name = "version")
