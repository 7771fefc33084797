# Compares each pull request with the commit that it would be merged into, both on one runner. See docs/gate.md.
name: compare

on: pull_request

permissions:
  contents: read

concurrency:
  group: compare-${{ github.ref }}
  cancel-in-progress: true

jobs:
  compare:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 2 # the merge commit, and its first parent
          persist-credentials: false

      - name: Keep the tools and the builds
        uses: actions/cache@v5
        with:
          path: |
            ~/.cache/noisebench/*
            !~/.cache/noisebench/downloads
          key: noisebench-${{ runner.arch }}-${{ hashFiles('workflows/envs/*.lock') }}

      - name: Compare
        run: |
          status=0
          ./noisebench compare HEAD^1 HEAD --seconds 600 --out "$RUNNER_TEMP/compare" || status=$?
          if [ -f "$RUNNER_TEMP/compare/compare.md" ]; then
            cat "$RUNNER_TEMP/compare/compare.md" >> "$GITHUB_STEP_SUMMARY"
            if [ "$status" -eq 3 ]; then
              echo "::warning::Some figures are inconclusive or not comparable: see the job's summary"
              status=0
            fi
          fi
          exit "$status"

      - name: Keep the Markdown, JSON and JUnit files
        if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v6
        with:
          name: compare
          path: ${{ runner.temp }}/compare
