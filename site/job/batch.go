package job

// Batch is many jobs of one kind, watched as one. The zero Batch is ready for use.
type Batch struct {
	Err error

	tasks []*Task
	done  int
}

// Spread starts a job for each input, in place of what f had, and calls arrive with each outcome. The first error ends them all.
func (k Kind[In, Out]) Spread(f *Batch, p *Pool, inputs []In, arrive func(Out)) {
	f.Cancel()
	*f = Batch{}
	for _, in := range inputs {
		f.tasks = append(f.tasks, k.Start(p, in, func(out Out, err error) {
			if f.done++; err != nil {
				f.Err = err
				f.Cancel()
				return
			}
			arrive(out)
		}))
	}
}

// Running reports whether any job is queued or under way.
func (f *Batch) Running() bool { return f.done < len(f.tasks) }

// Status returns the share of the jobs that is done, and the error that ended them.
func (f *Batch) Status() (progress float64, err error) {
	return float64(f.done) / float64(max(len(f.tasks), 1)), f.Err
}

// Cancel ends the jobs that are left.
func (f *Batch) Cancel() {
	for _, t := range f.tasks {
		t.Cancel()
	}
	f.tasks = nil
}
