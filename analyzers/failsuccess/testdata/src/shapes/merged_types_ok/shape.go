package shape

type Ev interface{ ev() }
type BuildSucceeded struct{}
type BuildFailed struct{}

func (BuildSucceeded) ev() {}
func (BuildFailed) ev()    {}

type T struct{ successful int }

func (t *T) On(e Ev) {
	switch e.(type) {
	case BuildSucceeded:
		t.successful++
	}
}
