# Tests run the examples in these pages.
exports_files(glob(["*.md"]))
