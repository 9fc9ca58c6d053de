channels: [conda-forge, nodefaults]
dependencies:
  - clang-tools=21
  - buf=1.66.0
  - buildifier=8.5.1
  - shellcheck=0.11
