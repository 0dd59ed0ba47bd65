package traffic

import (
	"fmt"
	"reflect"
	"slices"
	"testing"

	"github.com/toruscope/toruscope/engine/units"
	"github.com/toruscope/toruscope/engine/workload/program"
)

type message struct {
	from, to program.Rank
	bytes    units.Bytes
}

// messages lists the sends of a pattern, and fails unless each has its receive.
func messages(t *testing.T, p Pattern, ranks, round int) []message {
	t.Helper()
	var sent []message
	balance := map[message]int{}
	for r := range program.Rank(ranks) {
		var s program.Step
		for step := 0; p(Place{r, step, round}, &s); step++ {
			for _, op := range s.Ops {
				if op.Kind == program.Send {
					sent = append(sent, message{r, op.Peer, op.Bytes})
					balance[sent[len(sent)-1]]++
				} else {
					balance[message{op.Peer, r, op.Bytes}]--
				}
			}
			s.Reset()
		}
	}
	for m, n := range balance {
		if n != 0 || m.from == m.to {
			t.Fatalf("%d ranks: %+v is out of balance by %d", ranks, m, n)
		}
	}
	return sent
}

func build(t *testing.T, name string, p Params) Pattern {
	t.Helper()
	kind, _ := Lookup(name)
	pattern, err := kind.New(p)
	if err != nil {
		t.Fatal(err)
	}
	return pattern
}

func TestEverySendHasItsReceive(t *testing.T) {
	for ranks := 1; ranks <= 70; ranks++ {
		patterns := []Pattern{Scan(ranks, 8)}
		for _, k := range Kinds() {
			patterns = append(patterns, build(t, k.Name, Params{Ranks: ranks, Size: 8, Root: ranks / 3, Distance: -5, Seed: ranks}))
		}
		for _, p := range patterns {
			messages(t, p, ranks, 0)
		}
	}
}

func TestPeers(t *testing.T) {
	for _, c := range []struct {
		name   string
		params Params
		rank   program.Rank
		want   []program.Rank
	}{
		{"shift", Params{Ranks: 8, Distance: 3}, 6, []program.Rank{1}},
		{"incast", Params{Ranks: 8, Root: 2}, 6, []program.Rank{2}},
		{"halo", Params{Ranks: 12, Shape: []int{4, 3}}, 3, []program.Rank{0, 2, 7, 11}},
		{"transpose", Params{Ranks: 16}, 6, []program.Rank{9}},
		{"transpose", Params{Ranks: 6, Grid: []int{3, 2}}, 1, []program.Rank{2}},
	} {
		var got []program.Rank
		for _, m := range messages(t, build(t, c.name, c.params), c.params.Ranks, 0) {
			if m.from == c.rank {
				got = append(got, m.to)
			}
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: rank %d sends to %v, want %v", c.name, c.rank, got, c.want)
		}
	}
}

func TestRandomFollowsSeedAndRound(t *testing.T) {
	draw := func(seed, round int) []message {
		return messages(t, build(t, "random", Params{Ranks: 100, Seed: seed}), 100, round)
	}
	first := draw(1, 0)
	if len(first) != 100 || !reflect.DeepEqual(first, draw(1, 0)) {
		t.Error("one seed must give one permutation of all ranks")
	}
	if reflect.DeepEqual(first, draw(2, 0)) || reflect.DeepEqual(first, draw(1, 1)) {
		t.Error("another seed or round gave the same permutation")
	}
}

func TestEvenGrid(t *testing.T) {
	for ranks, want := range map[int]string{1: "[1 1 1]", 7: "[7 1 1]", 12: "[3 2 2]", 72: "[6 4 3]", 1 << 20: "[128 128 64]"} {
		if got := fmt.Sprint(evenGrid(ranks, 3)); got != want {
			t.Errorf("%d ranks: %s, want %s", ranks, got, want)
		}
	}
}
