package batch

import "cluster"

func inChunks(host cluster.Host, ids []int) error {
	chunk := make([]int, 0, 8)
	for _, id := range ids {
		chunk = append(chunk, id)
		if len(chunk)%8 == 0 {
			if err := host.ScheduleTasks(chunk); err != nil { // want `chunk is not reset after it is sent`
				return err
			}
		}
	}
	return nil
}

func byRack(host cluster.Host, racks [][]int) {
	var ids []int
	for _, rack := range racks {
		for _, id := range rack {
			ids = append(ids, id)
		}
		host.ScheduleTasks(ids) // want `ids is not reset`
	}
}

func byClosure(host cluster.Host, in <-chan int) {
	var buffer []int
	flush := func() {
		if len(buffer) > 0 {
			host.ScheduleTasks(buffer) // want `buffer is not reset`
		}
	}
	for id := range in {
		if buffer = append(buffer, id); len(buffer) >= 4 {
			flush()
		}
	}
}

func oneByOne(host cluster.Host, levels [][]int) {
	var ready []int
	for _, level := range levels {
		ready = append(ready, level...)
		for _, id := range ready {
			host.Launch(id) // want `ready is not reset`
		}
	}
}

func send(host cluster.Host, ids []int) {
	host.ScheduleTasks(ids)
	ids = ids[:0]
}

func resetInHelperOnly(host cluster.Host, in <-chan int, tick <-chan struct{}) {
	var group []int
	for {
		select {
		case id := <-in:
			group = append(group, id)
		case <-tick:
			send(host, group) // want `group is not reset`
		}
	}
}

func twoPhases(host cluster.Host, first, second []int) {
	var ids []int
	ids = append(ids, first...)
	host.ScheduleTasks(ids) // want `ids is not reset`
	ids = append(ids, second...)
	host.ScheduleTasks(ids)
}

func declaredInside(host cluster.Host, racks [][]int) {
	for _, rack := range racks {
		var ids []int
		ids = append(ids, rack...)
		host.ScheduleTasks(ids)
	}
}

func resetFirst(host cluster.Host, racks [][]int) {
	var ids []int
	for _, rack := range racks {
		ids = append(ids[:0], rack...)
		ids = append(ids, 0)
		host.ScheduleTasks(ids)
	}
}

func keptOnError(host cluster.Host, in <-chan int) {
	var ids []int
	for id := range in {
		ids = append(ids, id)
		if err := host.ScheduleTasks(ids); err != nil {
			continue
		}
		ids = ids[:0]
	}
}

func closureResets(host cluster.Host, in <-chan int) {
	var buffer []int
	flush := func() {
		host.ScheduleTasks(buffer)
		buffer = nil
	}
	for id := range in {
		if buffer = append(buffer, id); len(buffer) >= 4 {
			flush()
		}
	}
	flush()
}

func fanOut(hosts []cluster.Host, extra []int) {
	var ids []int
	ids = append(ids, extra...)
	for _, host := range hosts {
		host.ScheduleTasks(ids)
	}
}

func worklist(host cluster.Host, ready []int, children map[int][]int) {
	for len(ready) > 0 {
		id := ready[0]
		ready = ready[1:]
		host.Launch(id)
		ready = append(ready, children[id]...)
	}
}

type group struct{ ids []int }

func perGroup(host cluster.Host, groups []*group) {
	for _, g := range groups {
		g.ids = append(g.ids, 0)
		host.ScheduleTasks(g.ids)
	}
}
