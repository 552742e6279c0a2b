- id: fsmaudit
  name: fsmaudit
  description: Lint schedulers and state machines in Go and Java.
  entry: fsmaudit check
  language: golang
  types_or: [go, java]
  # A finding can lie in another file than the change that causes it.
  pass_filenames: false
