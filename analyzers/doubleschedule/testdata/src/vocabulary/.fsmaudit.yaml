vocabulary:
  schedule-calls: [mill.Grind]
