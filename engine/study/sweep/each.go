package sweep

import (
	"context"
	"sync"
)

// Each calls work for every point on so many goroutines, and passes the results to arrive, one at a time,
// on the caller's. It stops at the first error of either, or of ctx.
func Each[P, R any](ctx context.Context, points []P, workers int, work func(context.Context, P) (R, error), arrive func(R) error) error {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	queue, results := make(chan P, len(points)), make(chan R)
	for _, p := range points {
		queue <- p
	}
	close(queue)
	var running sync.WaitGroup
	for range min(max(workers, 1), len(points)) {
		running.Go(func() {
			for p := range queue {
				result, err := work(ctx, p)
				if err != nil || ctx.Err() != nil {
					stop(err)
					return
				}
				results <- result
			}
		})
	}
	go func() {
		running.Wait()
		close(results)
	}()
	for result := range results {
		if err := arrive(result); err != nil {
			stop(err)
		}
	}
	return context.Cause(ctx)
}
