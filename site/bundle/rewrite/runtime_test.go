package rewrite_test

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"
)

// The tests in this file use every way in which the runtime leaves a function or enters it in the middle.
// They pass anywhere. TestRewrittenProgramRuns runs them as rewritten WebAssembly.

// pauses are calls after which a function goes on where it was, or is entered anew at that place.
var pauses = map[string]func(){
	"none":         func() {},
	"switch":       runtime.Gosched,
	"collection":   runtime.GC,
	"stack growth": func() { depth(2000) },
	"recover":      func() { _ = recovered(func() { panic("again") }) },
}

func depth(n int) int {
	var frame [16]int
	if frame[n%16] = n; n == 0 {
		return 0
	}
	return depth(n-1) + frame[n%16]
}

func recovered(f func()) (value any) {
	defer func() { value = recover() }()
	f()
	return nil
}

func nestedLoops(pause func()) (trail []int) {
	pause()
outer:
	for i := range 4 {
		for j := range 4 {
			switch {
			case j > i:
				pause()
				continue outer
			case i == 3 && j == 2:
				break outer
			}
			for k := range j {
				trail = append(trail, 100*i+10*j+k)
			}
			pause()
		}
	}
	pause()
	return trail
}

// tangledLoops has loops with more than one way in, one of them from outside two loops.
func tangledLoops(way int, pause func()) (trail string) {
	switch way {
	case 1:
		goto b
	case 2:
		goto c
	}
a:
	trail += "a"
b:
	trail += "b"
	pause()
c:
	if trail += "c"; len(trail)%3 == 0 && len(trail) < 9 {
		goto b
	}
	if len(trail) < 9 {
		goto a
	}
	return trail
}

func TestRuntimeResumesInLoops(t *testing.T) {
	for name, pause := range pauses {
		t.Run(name, func(t *testing.T) {
			if got, want := nestedLoops(pause), []int{110, 210, 220, 221, 310}; !slices.Equal(got, want) {
				t.Errorf("nested loops left %v, want %v", got, want)
			}
			for way, want := range []string{"abcbcabcabc", "bcabcabcabc", "cabcabcabc"} {
				if got := tangledLoops(way, pause); got != want {
					t.Errorf("way %d into tangled loops left %s, want %s", way, got, want)
				}
			}
		})
	}
}

type record struct{ first, second int }

var (
	nothing *record
	zero    int
	sink    int
	empty   any
)

func TestRuntimeRecoversFromPanics(t *testing.T) {
	for want, f := range map[string]func(){
		"nil pointer":          func() { sink = nothing.second },
		"index out of range":   func() { sink = []int{1}[zero+1] },
		"slice bounds":         func() { sink = len([]int{1}[zero+2:]) },
		"divide by zero":       func() { sink = 1 / zero },
		"negative shift":       func() { sink = 1 << (zero - 1) },
		"interface conversion": func() { sink = empty.(int) },
		"second":               func() { defer panic("second"); panic("first") },
	} {
		if got := fmt.Sprint(recovered(f)); !strings.Contains(got, want) {
			t.Errorf("recovered %q, want %q", got, want)
		}
	}
}

// endless has no way to its deferred calls but through a panic.
func endless(pause func()) (trail []int) {
	defer func() { _ = recover() }()
	for i := 0; ; i++ {
		defer func() { pause(); trail = append(trail, i) }() //nolint:staticcheck // the division ends the loop
		sink = 6 / (2 - i)
	}
}

func TestRuntimeRunsDeferredCalls(t *testing.T) {
	for name, pause := range pauses {
		if got := endless(pause); !slices.Equal(got, []int{2, 1, 0}) {
			t.Errorf("%s: the deferred calls left %v", name, got)
		}
	}
	ended := make(chan any)
	go func() {
		defer func() { ended <- recovered(func() { panic("while exiting") }) }()
		runtime.Goexit()
	}()
	if got := <-ended; got != "while exiting" {
		t.Errorf("recovered %v", got)
	}
}

//go:noinline
func sumOfFirsts(a, b *record, line *int) int {
	_, _, *line, _ = runtime.Caller(0)
	sum := a.first
	return sum + b.first
}

func TestRuntimeNamesTheLineOfANilPointer(t *testing.T) {
	for i, pair := range [][2]*record{{nil, {}}, {{}, nil}} {
		var line int
		func() {
			defer func() {
				_ = recover()
				stack := make([]byte, 1<<14)
				stack = stack[:runtime.Stack(stack, false)]
				if want := fmt.Sprintf("runtime_test.go:%d", line+1+i); !strings.Contains(string(stack), want) {
					t.Errorf("no %s in\n%s", want, stack)
				}
			}()
			sink = sumOfFirsts(pair[0], pair[1], &line)
		}()
	}
}
