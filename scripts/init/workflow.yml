# Pairs a pull request's kernels with those of the branch that it would join, as abba.conf builds
# them. Copy this to .github/workflows/abba.yml, and fill in `env`.
name: abba
on: pull_request
permissions:
  contents: read
concurrency:
  group: abba-${{ github.ref }}
  cancel-in-progress: true
defaults:
  run:
    shell: bash
env:
  ABBA_URL: "" # the git URL of abba's source
  ABBA_REF: main # better a tag or a full commit id, so that the gate changes only when you say
  PROJECT: . # the directory of abba.conf
  SUITE: "" # such as blur.suite, in that directory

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

      # Install what your own build needs here too.
      - name: Install abba
        run: |
          git init --quiet "$RUNNER_TEMP/abba-source"
          cd "$RUNNER_TEMP/abba-source"
          git fetch --quiet --depth 1 "${ABBA_URL:?set it in the workflow}" "$ABBA_REF"
          git checkout --quiet FETCH_HEAD
          scripts/setup install
          make -j"$(nproc)" install PREFIX="$RUNNER_TEMP/abba"
          echo "$RUNNER_TEMP/abba/bin" >>"$GITHUB_PATH"

      # A slower case passes if the pull request adds a line for it to baselines/accepted.
      - name: Compare
        run: |
          cd "$PROJECT"
          base=$(git rev-parse --verify HEAD^1)
          abba perf "${SUITE:?set it in the workflow}" --before "$base" --out "$RUNNER_TEMP/report"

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
