package shape

import (
	"errors"
	"time"
)

type manager struct{ stop chan struct{} }

func New() *manager { m := &manager{stop: make(chan struct{})}; go m.loop(); return m } // want `New launches loop, and Start launches it again`

func (m *manager) Start() error {
	if m.stop == nil {
		return errors.New("x")
	}
	go m.loop()
	return nil
}

func (m *manager) loop() {
	t := time.NewTicker(1)
	defer t.Stop()
	for {
		select {
		case <-t.C:
		case <-m.stop:
			return
		}
	}
}
