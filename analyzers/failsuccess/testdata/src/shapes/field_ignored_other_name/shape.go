package shape

type TaskInfo struct {
	Task    int
	Success bool
}

type manager struct{ succeeded map[int]bool }

func (m *manager) OnTaskCompleted(e TaskInfo) { m.succeeded[e.Task] = true } // want `a success is recorded \(succeeded\) without a test of e.Success`
