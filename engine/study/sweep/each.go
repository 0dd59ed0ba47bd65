package sweep

import (
	"context"
	"sync"
)

// Each calls work for every point on so many goroutines, and passes the results to arrive, one at a time,
// on the caller's. It returns at the first error of either, or of ctx, without waiting for the work that is under way.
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
				select {
				case results <- result:
				case <-ctx.Done():
				}
			}
		})
	}
	go func() {
		running.Wait()
		close(results)
	}()
	for {
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case result, more := <-results:
			if !more {
				return context.Cause(ctx)
			}
			if err := arrive(result); err != nil {
				return err
			}
		}
	}
}
