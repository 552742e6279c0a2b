package shape

import "log"

type J struct{ Status string }

func Run(j *J, run func() error) {
	if err := run(); err != nil {
		log.Print(err)
	}
	j.Status = "succeeded" // want `a success is recorded \("succeeded"\) even when err is not nil`
}
