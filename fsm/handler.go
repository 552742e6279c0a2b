package fsm

// A Handler is the code that a transition runs, reduced to a summary that
// reads the same for every language.
type Handler struct {
	Name    string // unique in its machine
	Pos     Position
	EndLine int

	// Base is the class whose behaviour the handler inherits, and
	// BaseArguments what its constructor passes to that class.
	Base          string
	BaseArguments []string

	// Statements is the handler's own body, flattened in source order,
	// without logging. It is empty for a handler that only inherits.
	Statements []Statement
	// Calls are the program's own functions that the body calls, in order.
	Calls []string
	// Sends are the events that the handler sends, through helpers too.
	Sends []Send
}

// A Statement is a simple statement, or the head of a compound one.
type Statement struct {
	// Shape is the statement's tokens, joined by spaces, with "_" for each
	// local name and "#" for each literal or constant.
	Shape string
	// Constants holds what each "#" stands for.
	Constants []string
	Line      int
}

// A Send is an event that a handler sends.
type Send struct {
	Event     string
	EventEnum string   // qualified like [Enum.Name]; empty where it is not known
	Carrier   string   // the type of the event object, if there is one
	Via       []string // the helpers that lead from the handler to Pos
	Pos       Position
}
