# What it takes to build, test and lint the Python and Node clients, and to lint JavaScript.
channels: [conda-forge, nodefaults]
dependencies:
  - python=3.14
  - grpcio=1.78.1
  - grpcio-tools=1.78.1
  - protobuf=6.33.5
  - hatchling=1.32
  - pip
  - pytest=9.1
  - pyyaml=6
  - mypy=1.20
  - ruff=0.16
  - types-protobuf=7.34
  - nodejs=24.16.0
  - openssl
