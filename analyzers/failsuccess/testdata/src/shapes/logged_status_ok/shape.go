package shape

import "log"

type Status int

const (
	Queued Status = iota
	Success
	Failure
)

type Store interface{ SetStatus(id int, s Status) }

func Run(st Store, id int, f func() error) {
	if err := f(); err != nil {
		log.Println(err)
		st.SetStatus(id, Failure)
		return
	}
	st.SetStatus(id, Success)
}
