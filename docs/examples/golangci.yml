# Merge into .golangci.yml.
version: "2"

linters:
  enable:
    - fsmaudit
  settings:
    custom:
      fsmaudit:
        type: module
        description: Lints schedulers and state machines.

# Without these, golangci-lint hides some findings as repeats.
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
  uniq-by-line: false
