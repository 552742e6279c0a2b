package shape

import "sync"

type Ctx interface{ Schedule(int) }
type M struct {
	c    Ctx
	once sync.Once
	on   bool
}

func (m *M) Initialize(c Ctx) {
	m.c = c

}

func (m *M) seed()      { m.c.Schedule(0) }
func (m *M) OnStarted() { m.on = true; m.once.Do(m.seed) }
