// Package fixes has a gate for each operator.
package fixes

type Host interface{ Launch(task int) }

func Release(host Host, tasks []int, waveSize int) {
	for i := 0; i <= waveSize; i++ { // want `admits one more`
		host.Launch(i)
	}
	for i := 0; waveSize >= i; i++ { // want `admits one more`
		host.Launch(i)
	}
}

func ReleaseUntilFull(host Host, tasks []int, waveSize int) {
	for i, task := range tasks {
		if i > waveSize { // want `admits one more`
			break
		}
		host.Launch(task)
	}
}

func ReleaseUntilSpent(host Host, tasks []int, waveSize int) {
	left := waveSize
	for _, task := range tasks {
		if left < 0 { // want `admits one more`
			break
		}
		host.Launch(task)
		left--
	}
}

// No operator repairs this one.
func ReleaseThenTest(host Host, tasks []int, waveSize int) {
	for i, task := range tasks {
		host.Launch(task)
		if i >= waveSize { // want `admits one more`
			break
		}
	}
}
