module example.com/corpus

go 1.26.0

require (
	github.com/looplab/fsm v1.0.0
	github.com/qmuntal/stateless v1.0.0
)

// The samples are read and never run, so signatures stand in for the libraries.
replace (
	github.com/looplab/fsm => ./stubs/looplab
	github.com/qmuntal/stateless => ./stubs/stateless
)
