name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  embedded:
    name: Embedded runner, Oracle's grammar, wire protocol
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
      - uses: astral-sh/setup-uv@v10.4.2
      - uses: mamba-org/setup-micromamba@v3
        with:
          micromamba-binary-path: /home/runner/.local/bin/micromamba
          init-shell: none
      - run: .ci/run

  oracle:
    name: Oracle Free
    runs-on: ubuntu-latest
    timeout-minutes: 180
    steps:
      - uses: actions/checkout@v7
      - uses: astral-sh/setup-uv@v10.4.2
      # Without Docker the tests would skip, and the job would pass having shown nothing.
      - run: docker info
      - run: uv run pytest --oracle container
        env:
          TC_MAX_TRIES: "600"
