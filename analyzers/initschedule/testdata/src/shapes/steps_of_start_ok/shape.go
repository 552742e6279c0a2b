package shape

type X interface{ Schedule(int) }
type M struct {
	x       X
	started bool
}

func (m *M) Start()     { m.started = true; m.configure(); m.prepare() }
func (m *M) configure() { m.x.Schedule(1) }
func (m *M) prepare()   { m.x.Schedule(2) }

type N struct{ x X }

func (n *N) Start() { n.Setup() }
func (n *N) Setup() { n.x.Schedule(1) }
