package table

import "github.com/fsmaudit/fsmaudit/internal/words"

// The words by which programs name the parts of a machine.
var (
	stateWords   = words.NewSet("state status phase stage lifecycle")
	machineWords = words.NewSet("transition fsm statemachine automaton dfa")
	nextWords    = words.NewSet("next successor allowed valid legal permitted machine")
	eventWords   = words.NewSet("event trigger input signal action command cmd evt ev stimulus")

	successorWords   = words.NewSet("next successor")
	strictEventWords = words.NewSet("event trigger")
	stimulusWords    = words.NewSet("event trigger input signal stimulus")
	moveWords        = words.NewSet("move go change advance become proceed step")

	fromFields = words.NewSet("from src source current cur curr old prev previous origin")
	toFields   = words.NewSet("to dst dest destination target next new successor goto allowed transition")
	// These are sources and targets only in a row that is known to be of a machine.
	weakFromFields = words.NewSet("state status start begin before initial")
	weakToFields   = words.NewSet("end after result resulting then final outcome")
	nameFields     = words.NewSet("name id index on op operation symbol message msg via verb by when")
	kindFields     = words.NewSet("type typ kind transition")
	outcomeFields  = words.NewSet("on success failure fail error err timeout ok done cancel retry rollback")

	guardFields  = words.NewSet("guard cond condition check can when if allow predicate precondition validate validator")
	switchFields = words.NewSet("allowed valid ok permitted legal enabled")
	refusalWords = words.NewSet("invalid illegal forbidden disallowed denied deny prohibited impossible")
	exitFields   = words.NewSet("exit leave")

	// lookupWords name relations between states that are not transitions.
	lookupWords = words.NewSet(`invalid illegal forbidden disallowed denied blocked prohibited banned unexpected bad
		group alias parent child children substate superstate compatible compatibility conflict conflicting
		dependency dependencies depend dep equivalent equivalence implies implied include filter priority
		priorities precedence rank merge combine combined aggregate rollup category categories mapping convert
		conversion translate translation legacy normalize synonym history log audit`)
	// relationWords do so too, unless the code uses the table as a machine.
	relationWords = words.NewSet("need require required requirement neighbor neighbour border upstream downstream")
	// backwardWords name a table that lists, for each state, those that lead to it.
	backwardWords = words.NewSet("reverse reversed inverse inverted predecessor previous prev prior source ancestor prerequisite precondition origin")
	testFields    = words.NewSet("want wanted expect expected should")

	anyStateWords = words.NewSet("any all wildcard anystate")
	noStateWords  = words.NewSet("none no nil null invalid illegal impossible undefined unset")

	declaringVerbs = words.NewSet("new add register make define with allow permit create declare")
	// These verbs declare only if they return what they make.
	makingVerbs     = words.NewSet("new make create")
	transitionWords = words.NewSet("transition")
	edgeNouns       = words.NewSet("transition edge arc rule")
	linkWords       = words.NewSet("with if from on to for func")
	argumentWords   = words.NewSet("context arg argument param parameter option")
	// recordNouns mark a constructor of the record of a change, not of a rule.
	recordNouns = words.NewSet("error err event log history record metric message notification change changed audit entry")
)
