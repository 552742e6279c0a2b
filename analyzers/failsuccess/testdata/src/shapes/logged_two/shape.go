package shape

import "log"

type waves interface {
	Prepare(string) error
	Run(string) error
}

func All(w waves, ps []string) (succeeded int) {
	for _, p := range ps {
		if err := w.Prepare(p); err != nil {
			continue
		}
		if err := w.Run(p); err != nil {
			log.Print(err)
		}
		succeeded++ // want `a success is recorded \(succeeded\) even when err is not nil`
	}
	return
}
