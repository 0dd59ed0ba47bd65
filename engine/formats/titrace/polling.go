package titrace

import (
	"cmp"
	"maps"
	"slices"
)

// A trace does not say whether a test succeeded. But a program completes each request somehow, so one that
// no wait accounts for was found by a test, and by the last one before the program moved on. That test is replayed as a wait.

// findTests sets the fields awaited and foundBy of a rank's requests.
func findTests(events []event) {
	f := testFinder{events: events, names: map[request]*nameAhead{}, lastAny: make([]int32, len(events)+1), end: len(events)}
	for i, e := range events {
		if f.lastAny[i+1] = f.lastAny[i]; e.kind == testedAny {
			f.lastAny[i+1] = int32(i)
		}
	}
	for i := range slices.Backward(events) {
		f.read(i)
	}
	f.settle()
}

// testFinder reads events from the last to the first. A stretch is those between two waitalls.
type testFinder struct {
	events  []event
	lastAny []int32 // by event: the last testany or testsome before it, or 0

	// Of the rest of the stretch.
	end       int
	names     map[request]*nameAhead
	testAll   int32 // the last of the next run of testalls, or 0
	inTestAll bool  // no request has been met since that run
	covered   int   // how many more requests its waitall and its waitAnys account for
	found     []int // its requests that a test could have found, latest first
}

// nameAhead is what the later events of a stretch do with the name of a request.
type nameAhead struct {
	waits    int   // that no later request accounts for
	test     int32 // the last of the next run of tests, or 0
	inTests  bool  // no request has been met since that run
	nextPost int   // or 0
}

func (f *testFinder) read(i int) {
	switch e := &f.events[i]; e.kind {
	case posted:
		f.readRequest(i, f.name(e.request))
	case waited:
		f.name(e.request).waits++
	case waitedAll:
		f.settle()
		maps.DeleteFunc(f.names, func(name request, ahead *nameAhead) bool { return name.src != ofCollective || ahead.waits == 0 })
		f.end, f.testAll, f.inTestAll, f.covered = i, 0, false, int(e.count)
	case waitedAny:
		f.covered++
	case tested:
		if ahead := f.name(e.request); !ahead.inTests {
			ahead.test, ahead.inTests = int32(i), true
		}
	case testedAll:
		if !f.inTestAll {
			f.testAll, f.inTestAll = int32(i), true
		}
	case testedAny:
	}
}

func (f *testFinder) name(r request) *nameAhead {
	if f.names[r] == nil {
		f.names[r] = new(nameAhead)
	}
	return f.names[r]
}

func (f *testFinder) readRequest(i int, ahead *nameAhead) {
	e := &f.events[i]
	// A program that makes the same request again is done with the one before.
	testAny := f.lastAny[cmp.Or(ahead.nextPost, f.end)]
	ahead.nextPost, ahead.inTests, f.inTestAll = i, false, false
	switch test := cmp.Or(ahead.test, f.testAll, testAny); {
	case ahead.waits > 0:
		ahead.waits--
		e.awaited = true
	case int(test) > i:
		e.foundBy, f.found = test, append(f.found, i)
	default:
		f.covered--
	}
}

// settle ends a stretch. Its latest requests were only polled, as far as its waitall and its waitAnys account for them.
func (f *testFinder) settle() {
	for _, i := range f.found[:min(max(f.covered, 0), len(f.found))] {
		f.events[i].foundBy = 0
	}
	f.found = f.found[:0]
}
