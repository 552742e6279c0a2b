package shape

type X interface{ Dispatch(int, []int) }

func Send(x X, ids []int) {
	by := map[int][]int{}
	for _, id := range ids {
		h := id % 4
		by[h] = append(by[h], id)
		if len(by[h]) >= 4 {
			x.Dispatch(h, by[h])
			delete(by, h)
		}
	}
}
