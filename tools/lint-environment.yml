channels: [conda-forge, nodefaults]
dependencies:
  - clang-tools=21
  - clang-21 # Has the compiler's own headers, such as stddef.h.
  - buf=1.66.0
  - buildifier=8.5.1
  - shellcheck=0.11
