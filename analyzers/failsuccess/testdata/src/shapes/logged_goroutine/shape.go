package shape

import (
	"log/slog"
	"sync"
	"sync/atomic"
)

func Push(hosts []string, send func(string) error) int64 {
	var okCount atomic.Int64
	var wg sync.WaitGroup
	for _, h := range hosts {
		wg.Go(func() {
			if err := send(h); err != nil {
				slog.Error("push", "host", h, "err", err)

			}
			okCount.Add(1) // want `a success is recorded \(okCount\) even when err is not nil`
		})
	}
	wg.Wait()
	return okCount.Load()
}
