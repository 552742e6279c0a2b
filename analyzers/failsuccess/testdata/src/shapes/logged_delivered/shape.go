package shape

import "log"

type C interface{ Send(string) error }
type T struct {
	c         C
	delivered int
}

func (t *T) All(ms []string) {
	for _, m := range ms {
		if err := t.c.Send(m); err != nil {
			log.Print(err)
		}
		t.delivered++ // want `a success is recorded \(delivered\) even when err is not nil`
	}
}
