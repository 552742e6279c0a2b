package shape

type Req struct{ IDs []int }
type H interface{ Submit(r Req) }

func Send(h H, ids []int) {
	var req Req
	for i, id := range ids {
		req.IDs = append(req.IDs, id)
		if i%10 == 9 {
			h.Submit(req) // want `IDs is not reset after it is sent`

		}
	}
}
