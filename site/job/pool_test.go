package job_test

import (
	"slices"
	"testing"

	"github.com/toruscope/toruscope/engine/study/sweep"
	"github.com/toruscope/toruscope/site/app/apptest"
	"github.com/toruscope/toruscope/site/job"
)

func TestJobsOfABatchShareRenders(t *testing.T) {
	const jobs, workers = 40, 2
	b, batch, done := apptest.New(), job.Batch{}, 0
	job.RunSweep.Spread(&batch, job.NewPool(b.Host(), workers, 0), slices.Repeat([]job.With[sweep.Sweep]{{}}, jobs), func([]sweep.Row) { done++ })
	b.Refreshes = 0
	if b.Settle(); done != jobs || b.Refreshes == 0 || b.Refreshes > jobs/4 {
		t.Errorf("%d jobs of %d are done, after %d renders: %v", done, jobs, b.Refreshes, batch.Err)
	}
}
