# Copy to .github/workflows/fsmaudit.yml.
name: fsmaudit

on: pull_request

permissions:
  contents: read

jobs:
  fsmaudit:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # diff reads the base commit
      - uses: actions/setup-go@v6
        with:
          go-version: stable
          cache: false
      - run: go install github.com/fsmaudit/fsmaudit/cmd/fsmaudit@latest
      - name: Annotate findings
        run: fsmaudit check --format github
      - name: Show what changed in the state machines
        if: ${{ !cancelled() }}
        env:
          BASE: ${{ github.event.pull_request.base.sha }}
        run: fsmaudit diff --format markdown "$BASE" >> "$GITHUB_STEP_SUMMARY"
