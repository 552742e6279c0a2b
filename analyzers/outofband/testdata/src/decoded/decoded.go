package decoded

import "io"

type decoder struct{ from io.Reader }

func (decoder) Decode(into any) error { return nil }

func Unmarshal(data []byte, into any) error { return nil }

type Limiter struct{ limit, pending, seen int }

func (l *Limiter) SetProperty(name string, value []byte) error { return Unmarshal(value, &l.limit) }

func (l *Limiter) BeginWindow(int) { l.seen = 0 }

func (l *Limiter) Process(tuple string) bool {
	l.seen++
	return l.seen < l.limit
}

type TuneRequest struct{ Body io.Reader }

func (l *Limiter) Tune(request *TuneRequest) error {
	return decoder{request.Body}.Decode(&l.limit) // want `the request handler Tune writes the property limit`
}

func (l *Limiter) Stage(request *TuneRequest) error { return decoder{request.Body}.Decode(&l.pending) }
