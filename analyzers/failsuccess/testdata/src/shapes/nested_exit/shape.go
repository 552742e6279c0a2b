package shape

import "log"

type Ended struct{ ExitCode int }

type Box struct{ State struct{ Ended *Ended } }

func Count(boxes []Box) (succeeded int) {
	for _, b := range boxes {
		ended := b.State.Ended
		if ended == nil {
			continue
		}
		if ended.ExitCode != 0 {
			log.Print("bad")
		}
		succeeded++ // want `a success is recorded \(succeeded\) even when ended.ExitCode is a failure`
	}
	return
}
