package job

import (
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/toruscope/toruscope/site/browser"
	"github.com/toruscope/toruscope/site/wire"
)

const (
	// grace is how long a cancelled job may run on. Most end within it, and that is cheaper than a new worker.
	grace = 150 * time.Millisecond
	// spareDelay keeps the start of a spare worker from slowing the job that made it necessary.
	spareDelay = 100 * time.Millisecond
	// renderPause is the least time between the renders for jobs that end while others wait. A render costs more than a small run.
	renderPause = 200 * time.Millisecond
	// idleLife is how long workers beyond the warm ones wait for more work.
	idleLife = 10 * time.Second
	// retirementMemory is the size at which a worker is replaced, since WebAssembly memory never shrinks.
	retirementMemory = 768 << 20
)

// Pool is a queue of jobs over workers that are started as needed.
type Pool struct {
	host       browser.Host
	size, warm int

	workers   []*worker // the most recently used last
	queue     []*Task
	stopTrim  func()
	renderDue bool
}

type worker struct {
	browser.Worker
	task *Task // nil when idle
}

// NewPool returns a pool of at most size workers. Up to warm of them are kept when there is nothing
// to do, and one is started ahead of need, so that a cancelled job does not delay the next.
func NewPool(host browser.Host, size, warm int) *Pool {
	return &Pool{host: host, size: size, warm: warm, stopTrim: func() {}}
}

// Size returns the number of jobs that can run at once.
func (p *Pool) Size() int { return p.size }

// Busy reports whether a job that shows on the page is queued or under way.
func (p *Pool) Busy() bool {
	shows := func(t *Task) bool { return t != nil && !t.cancelled && !t.unseen }
	return slices.ContainsFunc(p.workers, func(w *worker) bool { return shows(w.task) }) || slices.ContainsFunc(p.queue, shows)
}

// Idle reports whether no worker has a job, even one that does not show.
func (p *Pool) Idle() bool {
	return !slices.ContainsFunc(p.workers, func(w *worker) bool { return w.task != nil })
}

// Warm starts a worker, unless one is idle already.
func (p *Pool) Warm() { p.idleWorker() }

func (p *Pool) enqueue(t *Task) *Task {
	if t.urgent {
		p.queue = slices.Insert(p.queue, 0, t)
	} else {
		p.queue = append(p.queue, t)
	}
	p.dispatch()
	if !t.unseen {
		p.host.Loop.Refresh() // a panel starts its jobs while it is built, after the page has said whether it is busy
	}
	return t
}

func (p *Pool) dispatch() {
	for ; len(p.queue) > 0; p.queue = p.queue[1:] {
		t := p.queue[0]
		if t.cancelled {
			continue
		}
		w := p.idleWorker()
		if w == nil {
			return
		}
		w.task = t
		w.Post(t.request())
		if len(p.workers) < p.warm {
			p.host.Loop.After(spareDelay, p.startSpare)
		}
	}
}

func (p *Pool) startSpare() {
	if len(p.workers) < p.warm {
		p.start()
		p.dispatch()
	}
}

// idleWorker prefers the worker used last, whose heap has grown already. It returns nil if the pool is busy.
func (p *Pool) idleWorker() *worker {
	for _, w := range slices.Backward(p.workers) {
		if w.task == nil {
			return w
		}
	}
	if len(p.workers) == p.size {
		return nil
	}
	return p.start()
}

func (p *Pool) start() *worker {
	w := &worker{}
	w.Worker = p.host.Workers.Start(
		func(message io.Reader) { p.receive(w, wire.NewDecoder(message)) },
		func(reason string) {
			p.retire(w)
			p.finish(w, nil, fmt.Errorf("the simulator stopped unexpectedly (%s); your text is safe, and the next run starts afresh", reason))
		})
	p.workers = slices.Insert(p.workers, 0, w)
	return w
}

func (p *Pool) receive(w *worker, d *wire.Decoder) {
	var r reply
	switch err := d.Decode(&r); {
	case err != nil:
		p.retire(w)
		p.finish(w, nil, err)
	case !r.done:
		p.advance(w.task, r.progress)
	case r.memory > retirementMemory:
		p.retire(w)
		p.finish(w, d, r.err())
		p.host.Loop.After(spareDelay, p.startSpare)
	default:
		p.remove(w)
		p.workers = append(p.workers, w)
		p.finish(w, d, r.err())
	}
}

func (p *Pool) advance(t *Task, progress float64) {
	if t.cancelled || t.unseen {
		return
	}
	t.Progress = progress
	if t.mirror != nil {
		*t.mirror = progress
	}
	p.refresh(t)
}

// refresh shows the news of a job: at once if someone watches it or it is among the last, and else with that of the next few.
func (p *Pool) refresh(t *Task) {
	switch {
	case t.urgent || len(p.queue) == 0:
		p.host.Loop.Refresh()
	case !p.renderDue:
		p.renderDue = true
		p.host.Loop.After(renderPause, func() {
			p.renderDue = false
			p.host.Loop.Refresh()
		})
	}
}

// finish frees w, gives it the next job, and only then hands over the outcome of its last.
func (p *Pool) finish(w *worker, d *wire.Decoder, err error) {
	t := w.task
	w.task = nil
	p.dispatch()
	if len(p.workers) > p.warm {
		p.stopTrim()
		p.stopTrim = p.host.Loop.After(idleLife, p.trim)
	}
	if t == nil || t.cancelled {
		return
	}
	if !t.unseen {
		p.refresh(t)
	}
	t.finish(d, err)
}

// abandon terminates the worker that runs the cancelled t, unless t ends soon by itself.
func (p *Pool) abandon(t *Task) {
	for _, w := range p.workers {
		if w.task != t {
			continue
		}
		p.host.Loop.After(grace, func() {
			if w.task == t {
				p.retire(w)
				p.finish(w, nil, nil)
				p.startSpare()
			}
		})
	}
}

func (p *Pool) trim() {
	for _, w := range slices.Clone(p.workers) {
		if w.task == nil && len(p.workers) > p.warm {
			p.retire(w)
		}
	}
}

func (p *Pool) retire(w *worker) {
	w.Terminate()
	p.remove(w)
}

func (p *Pool) remove(w *worker) {
	p.workers = slices.DeleteFunc(p.workers, func(other *worker) bool { return other == w })
}
