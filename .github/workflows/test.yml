name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: test-${{ github.ref }}
  cancel-in-progress: true

jobs:
  linux:
    runs-on: ubuntu-latest
    # The script installs Debian's packages, and the tests of the agent clients make network namespaces.
    container:
      image: node:20-bookworm
      options: --privileged
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
          micromamba-binary-path: /usr/local/bin/micromamba
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: .ci/run

  macos:
    runs-on: macos-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 20
          cache: npm
      # The differential tests need `timeout`, GNU's tools and a current bash.
      - run: |
          brew install bash coreutils findutils gnu-sed
          for formula in coreutils findutils gnu-sed; do echo "$(brew --prefix "$formula")/libexec/gnubin"; done >>"$GITHUB_PATH"
      - run: npm ci
      # Without `CI`, the tests that need Linux's namespaces, Wine or PostgreSQL skip.
      - run: env -u CI npx vitest run

  windows:
    runs-on: windows-latest
    timeout-minutes: 30
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 20
          cache: npm
      - run: npm ci
      # The other folders' tests start POSIX programs.
      - run: npx vitest run test/matching test/hosts test/packs test/platforms/windows.test.ts
