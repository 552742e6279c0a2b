package shape

type Host interface {
	ScheduleTasks(ids []int)
}

func All(h Host, ids []int) {
	var batch []int
	for i, id := range ids {
		batch = append(batch, id)
		if i == len(ids)-1 {
			h.ScheduleTasks(batch)
		}
	}
}
