# Pairs a pull request's kernels with those of the branch that it would join: docs/ci.md.
name: perf
on: pull_request
permissions:
  contents: read
concurrency:
  group: perf-${{ github.ref }}
  cancel-in-progress: true
defaults:
  run:
    shell: bash

jobs:
  perf:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      # HEAD is the pull request merged into its base, so a depth of 2 holds both sides.
      - uses: actions/checkout@v6
        with:
          fetch-depth: 2
          persist-credentials: false

      - name: Build
        run: |
          scripts/setup perf
          make -j"$(nproc)"

      # A slower case passes if the pull request adds a line for it to baselines/accepted.
      - name: Compare
        run: |
          base=$(git rev-parse --verify HEAD^1)
          build/abba perf quick --before "$base" --out "$RUNNER_TEMP/report"

      - name: Write the summary
        if: ${{ !cancelled() }}
        run: |
          if [ -f "$RUNNER_TEMP/report/report.md" ]; then
            cat "$RUNNER_TEMP/report/report.md"
          else
            echo "### Nothing was compared: the job's log has the cause"
          fi >>"$GITHUB_STEP_SUMMARY"

      - uses: actions/upload-artifact@v6
        if: ${{ !cancelled() }}
        with:
          name: abba-report
          path: ${{ runner.temp }}/report
          if-no-files-found: ignore
