package staged

import (
	"sync"
	"sync/atomic"

	"github.com/gin-gonic/gin"
)

type change struct{ unit string }

type Meter struct {
	mu      sync.Mutex
	pending []change
	unit    string
	window  int
}

func (m *Meter) SetProperty(_, value string) { m.pending = append(m.pending, change{value}) }

func (m *Meter) OnWindowStart(window int) {
	m.window = window
	for _, next := range m.pending {
		m.unit = next.unit
	}
	m.pending = nil
}

func (m *Meter) OnTuple(value string) string {
	if value == "metric" {
		m.SetProperty("unit", "m")
	}
	return value + m.unit
}

func (m *Meter) Post(c *gin.Context) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.unit = c.Value // want `the request handler Post writes the property unit of Meter`
}

type limits struct{ high, low int }

type alarm struct {
	updates   chan limits
	limits    limits
	threshold atomic.Int64
	requested int64
}

func (a *alarm) EndWindow() {
	select {
	case fresh := <-a.updates:
		a.limits = fresh
	default:
	}
	a.threshold.Store(a.requested)
}

func (a *alarm) HandleRecord(value int64) bool {
	if value > a.threshold.Load() {
		a.threshold.Add(1) // want `the data callback HandleRecord writes the property threshold`
	}
	return int(value) > a.limits.high
}

func (a *alarm) handleAdminCommand(low int) {
	a.updates <- limits{}
	a.requested = 3
	a.limits.low = low // want `the request handler handleAdminCommand writes the property limits`
}

type Config struct{ Factor int }

type multiplier struct{ current, pending Config }

func (m *multiplier) OnWindowBoundary() { m.current = m.pending }
func (m *multiplier) Process(n int) int { return n * m.current.Factor }

func (m *multiplier) Reload(from chan Config) {
	go func() {
		m.pending = <-from
		m.current = <-from // want `a goroutine writes the property current of multiplier`
	}()
}
