// Package illtyped does not compile.
package illtyped

import "absent/cluster"

func Release(host cluster.Host, tasks cluster.Tasks, waveSize int) {
	count := 0
	for _, task := range tasks {
		if count > waveSize { // want `admits one more`
			break
		}
		a, b := missing()
		host.Schedule(task, a, b)
		count++
	}
	var batch cluster.Batch
	for len() <= waveSize && len(batch) <= waveSize && min() < waveSize {
		batch = append(batch)
		delete()
	}
}
