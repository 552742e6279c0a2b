package illtyped

import "time"

type Rule struct {
	When func(missing) bool
	Then func(missing)
}

var rules = []Rule{
	{unknown, func(m missing) {
		m.c <- 1
		for range m.c {
		}
		for len() > m.f() {
		}
		close()
		time.Sleep(m.delay) // want `sleeps`
	}, 3},
	{Else: 1, Then: unknown()},
}
