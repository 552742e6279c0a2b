vocabulary:
  set-types:
    - type: listed.Spans
      mutators: [Cut*]
      cloners: [Fork]
