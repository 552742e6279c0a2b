package shape

type R interface{ Failed() bool }

func All(rs []R) (succeeded, failed int) {
	for _, r := range rs {
		if r.Failed() {
			succeeded++ // want `a success is recorded \(succeeded\) in the branch where r.Failed\(\) is a failure`
		} else {
			failed++
		}
	}
	return
}
