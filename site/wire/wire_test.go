package wire

import (
	"bytes"
	"io"
	"reflect"
	"strings"
	"testing"
	"testing/quick"
)

type sample struct {
	Name    string
	Numbers []float64
	Points  []struct{ X, Y int32 }
	Nested  map[string][]string
	Pair    [2]string
	Next    *struct{ Text string }
}

func roundTrip[T any](t *testing.T, in T) (out T) {
	t.Helper()
	if err := NewDecoder(Encode(&in).Reader()).Decode(&out); err != nil {
		t.Fatal(err)
	}
	return out
}

func TestRandomValuesArriveEqual(t *testing.T) {
	same := func(in sample) bool { return reflect.DeepEqual(in, roundTrip(t, in)) }
	if err := quick.Check(same, &quick.Config{MaxCount: 30}); err != nil {
		t.Error(err)
	}
}

func TestUnexportedFieldsAndCyclesSurvive(t *testing.T) {
	type ring struct {
		label string
		next  *ring
		err   error `wire:"-"`
	}
	in := &ring{label: "a", err: io.EOF}
	in.next = &ring{label: "b", next: in}
	out := roundTrip(t, in)
	if out == in || out.next.label != "b" || out.next.next != out || out.err != nil {
		t.Errorf("got %+v", out)
	}
}

func TestLargeSlicesAreNotCopied(t *testing.T) {
	loads := bytes.Repeat([]byte{1}, 1<<20)
	if m := Encode(&loads); &m[1][0] != &loads[0] {
		t.Error("the slice was copied")
	}
}

func TestZerosAtTheEndDoNotTravel(t *testing.T) {
	for _, set := range []int{0, 1, 2, 9_999, 10_000} {
		in := make([]int32, 10_000)
		for i := range set {
			in[i] = 7
		}
		if size := Encode(&in).Size(); size > 4*set+16 || !reflect.DeepEqual(roundTrip(t, in), in) {
			t.Errorf("%d numbers took %d bytes, or arrived changed", set, size)
		}
	}
}

func TestCutMessageIsAnError(t *testing.T) {
	whole := bytes.Join(Encode(&sample{Name: "torus", Numbers: []float64{1, 2}}), nil)
	for n := range whole {
		if NewDecoder(bytes.NewReader(whole[:n])).Decode(new(sample)) == nil {
			t.Errorf("%d of %d bytes decoded", n, len(whole))
		}
	}
}

func TestWhatCannotTravelIsRefused(t *testing.T) {
	type inner struct{ done func() }
	type outer struct{ parts map[string][]*inner }
	for want, pointer := range map[string]any{
		"outer.parts.done has the type func()": &outer{parts: map[string][]*inner{"a": {{done: func() {}}}}},
		"type error":                           &[]error{io.EOF},
		"type chan int":                        new(make(chan int)),
	} {
		if err := Check(reflect.TypeOf(pointer)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
		func() {
			defer func() {
				if recover() == nil {
					t.Errorf("%T was encoded", pointer)
				}
			}()
			Encode(pointer)
		}()
	}
	if err := Check(reflect.TypeFor[sample]()); err != nil {
		t.Error(err)
	}
}
