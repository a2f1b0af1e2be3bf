name: CI

on: [push, pull_request]

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    container: node:20-bookworm
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: bash .ci/run

  audit:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      # Most of what ships is bundled from devDependencies, so they are not omitted.
      - run: npm audit --include=dev
