# For .github/workflows/ of a runtime's repository, with Tickwise checked out at third_party/tickwise.
name: Callback order
on: [push, pull_request]

jobs:
  install:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with: { submodules: true }
      - uses: mamba-org/setup-micromamba@v2
      - run: third_party/tickwise/tools/install tickwise && tar -czf tickwise.tar.gz tickwise
      - uses: actions/upload-artifact@v4
        with: { name: tickwise, path: tickwise.tar.gz }

  conform:
    needs: install
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix: { shard: [1, 2, 3, 4] }
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with: { name: tickwise }
      - run: tar -xzf tickwise.tar.gz
      - uses: oven-sh/setup-bun@v2 # Or build your own runtime here.
      - run: >-
          tickwise/bin/tickwise conform --runtime 'bun run' --profile node24
          --shard ${{ matrix.shard }}/4 --known-failing known-failing.txt
          --json > shard-${{ matrix.shard }}.json
      - uses: actions/upload-artifact@v4
        if: always()
        with: { name: 'report-${{ matrix.shard }}', path: shard-*.json }

  report:
    needs: conform
    if: always()
    runs-on: ubuntu-latest
    steps:
      - uses: actions/download-artifact@v4
        with: { merge-multiple: true }
      - run: tar -xzf tickwise.tar.gz
      - run: >-
          tickwise/bin/tickwise conform --merge shard-*.json
          --junit report.xml --html report.html --markdown "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        if: always()
        with: { name: report, path: report.* }
