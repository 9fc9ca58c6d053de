# For .github/workflows/ of a Node project, with Tickwise checked out at third_party/tickwise.
name: Flaky tests
on: [pull_request]

jobs:
  hunt:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix: { shard: [1, 2] }
    steps:
      - uses: actions/checkout@v4
        with: { submodules: true }
      - id: pin
        run: echo "commit=$(git -C third_party/tickwise rev-parse HEAD)" >> "$GITHUB_OUTPUT"
      - id: cache
        uses: actions/cache/restore@v4
        with: { path: ~/tickwise, key: 'tickwise-${{ steps.pin.outputs.commit }}' }
      - if: steps.cache.outputs.cache-hit != 'true'
        uses: mamba-org/setup-micromamba@v2
      - if: steps.cache.outputs.cache-hit != 'true'
        run: third_party/tickwise/tools/install ~/tickwise
      # Saved now, so that a hunt that finds something does not cost the next one a build.
      - if: steps.cache.outputs.cache-hit != 'true'
        uses: actions/cache/save@v4
        with: { path: ~/tickwise, key: 'tickwise-${{ steps.pin.outputs.commit }}' }
      # Your runner is not to find Tickwise's own tests.
      - run: rm -rf third_party/tickwise

      - uses: actions/setup-node@v4
        with: { node-version: 24 }
      - run: npm ci
      - run: >-
          ~/tickwise/bin/tickwise hunt --shard ${{ matrix.shard }}/2 --time-limit 600
          --known-flaky known-flaky.txt --junit flaky.xml --markdown "$GITHUB_STEP_SUMMARY"
          -- npm test
      - uses: actions/upload-artifact@v4
        if: always()
        with: { name: 'flaky-${{ matrix.shard }}', path: flaky.xml }
