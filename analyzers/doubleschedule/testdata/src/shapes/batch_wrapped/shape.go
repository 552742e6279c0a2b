package shape

import "context"

type Req struct{ IDs []int }

type C interface {
	SubmitBatch(ctx context.Context, r *Req) error
}

func All(ctx context.Context, c C, groups [][]int) error {
	var ids []int
	for _, g := range groups {
		ids = append(ids, g...)
		if err := c.SubmitBatch(ctx, &Req{IDs: ids}); err != nil { // want `ids is not reset after it is sent`
			return err
		}
	}
	return nil
}
