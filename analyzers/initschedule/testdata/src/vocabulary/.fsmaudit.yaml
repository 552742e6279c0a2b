vocabulary:
  schedule-calls: [vocabulary.Kiln.Fire]
  init-methods: [potter.Knead]
  start-methods: [Wake]
