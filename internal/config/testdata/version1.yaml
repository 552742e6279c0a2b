# Every key of format version 1. Later releases must read this file unchanged.
version: 1
checks:
  all: false
  wavebound: true
exclude:
  - third_party
  - "*_mock.go"
generated: true
vocabulary:
  schedule-calls: [Pool.Go]
  init-methods: [Configure]
  start-methods: [Resume]
  set-types:
    - type: example.com/ids.Set
      mutators: [Put, "Drop*"]
      cloners: [Dup]
budgets:
  Order: 4
  "*": 0
