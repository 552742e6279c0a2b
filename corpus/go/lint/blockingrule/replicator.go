// Package blockingrule is broken on purpose: one rule waits for a backup's
// answer, so the rule that replaces a dead backup never gets its turn.
package blockingrule

// A Backup stores segments.
type Backup interface {
	Write(data []byte) <-chan error
	Dead() bool
}

// A Segment is replicated to one backup.
type Segment struct {
	Data   []byte
	Spares []Backup

	backup Backup
	stored bool
}

type rule struct {
	name string
	when func(*Segment) bool
	then func(*Segment)
}

var segmentRules = []rule{
	{
		name: "forget a dead backup",
		when: func(s *Segment) bool { return s.backup != nil && s.backup.Dead() },
		then: func(s *Segment) { s.backup, s.stored = nil, false },
	},
	{
		name: "choose a backup",
		when: func(s *Segment) bool { return s.backup == nil && len(s.Spares) > 0 },
		then: func(s *Segment) { s.backup, s.Spares = s.Spares[0], s.Spares[1:] },
	},
	{
		name: "write",
		when: func(s *Segment) bool { return s.backup != nil && !s.stored },
		then: func(s *Segment) { s.stored = <-s.backup.Write(s.Data) == nil },
	},
}

// Step fires the first rule that applies.
func (s *Segment) Step() {
	for _, r := range segmentRules {
		if r.when(s) {
			r.then(s)
			return
		}
	}
}
