package checkpoints

import "encoding/json"

type Change struct{ Scale, Offset int }

type saved struct{ Scale, Offset, Sum int }

type scaler struct{ scale, offset, sum int }

func (s *scaler) Apply(c Change) { s.scale = c.Scale; s.offset = c.Offset }
func (s *scaler) BeginWindow()   {}
func (s *scaler) Process(n int)  { s.sum += n*s.scale + s.offset }

func (s *scaler) Snapshot() saved { // want `Snapshot leaves out the property offset of scaler, so a change to it is lost in a restart`
	return saved{Scale: s.scale, Sum: s.sum}
}

func (s *scaler) Restore(from saved) { // want `Restore leaves out the property scale of scaler`
	s.offset, s.sum = from.Offset, from.Sum
}

type wrapper struct{ scaler }

type tagger struct {
	Count  int
	Tag    string
	Hidden string `json:"-"`
	suffix string
}

func (t *tagger) SetProperty(name, value string) {
	if name == "tag" {
		t.Tag = value
	} else if name == "hidden" {
		t.Hidden = value
	} else {
		t.suffix = value
	}
}

func (t *tagger) EndWindow() string { return t.Tag + t.Hidden + t.suffix }

func (t *tagger) SaveState() ([]byte, error) { return json.Marshal(t) } // want `property Hidden` `property suffix`

func (t *tagger) LoadState(data []byte) error { return decode(data, t) }

var decode func([]byte, any) error

// matcher saves its pattern alone, by way of a helper, and restores it through its hook.
type matcher struct {
	pattern  string
	compiled []rune
}

func (m *matcher) SetProperty(_, value string) { m.pattern = value; m.compiled = []rune(value) }
func (m *matcher) BeginWindow()                {}
func (m *matcher) Process(r rune) bool         { return r == m.compiled[0] }
func (m *matcher) Checkpoint() string          { return describe(m) }
func (m *matcher) Restore(pattern string)      { m.SetProperty("pattern", pattern) }

func describe(of *matcher) string { return of.pattern }

// copier saves all of itself.
type copier struct{ options struct{ limit int } }

func (c *copier) SetProperty(_ string, limit int) { c.options.limit = limit }
func (c *copier) BeginWindow()                    {}
func (c *copier) Process(n int) bool              { return n < c.options.limit }
func (c *copier) Snapshot() copier                { return *c }
func (c *copier) Restore(from copier)             { c.options = from.options }
