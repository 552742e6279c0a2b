package shape

import "log"

type Sum struct{ OK, Total int }

func Check(hosts []string, ping func(string) error) (s Sum) {
	for _, h := range hosts {
		s.Total++
		if err := ping(h); err != nil {
			log.Print(err)
		}
		s.OK++ // want `a success is recorded \(OK\) even when err is not nil`
	}
	return
}
