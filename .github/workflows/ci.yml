name: CI

on:
  push:
    branches: [main]
    tags: ['v*']
  pull_request:

permissions:
  contents: read

jobs:
  run:
    name: ${{ matrix.name }}
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        include:
          - name: Checks
            command: .ci/run
          - name: Archives
            command: ./dev dist && ./dev dist --check
    container:
      # The archives take their libraries from this release's source packages.
      image: debian:12
      # The checks make namespaces, and the sanitizers turn address randomisation off.
      options: --privileged --init
    steps:
      - name: Install what the checkout and micromamba need
        run: |
          apt-get update
          apt-get install -y --no-install-recommends bzip2 ca-certificates ccache curl git
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # the benchmarks build an earlier release
      - name: Let git use the checkout, which has another owner
        run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: ${{ matrix.command }}
      - if: matrix.name == 'Archives'
        uses: actions/upload-artifact@v4
        with:
          name: archives
          path: |
            dist/wick-*
            dist/SHA256SUMS
          if-no-files-found: error
