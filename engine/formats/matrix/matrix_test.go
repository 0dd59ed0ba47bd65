package matrix

import (
	"fmt"
	"strings"
	"testing"
)

func TestWaysOfSaving(t *testing.T) {
	for want, texts := range map[string][]string{
		"3 [0 1024 5 7 0 9 2 3 0]": {
			"0,1024,5\n7,0,9\n2,3,0\n",
			"Traffic, by sender\n\nfrom;a;b;c\nx;;1 KiB;5\ny;7;;9\nz;2;3;\n",
			",0,1,2\n0,0,1024,5\n1,7,0,9\n2,2,3,0\n",
			"0,1,2\n0,1024,5\n7,0,9\n2,3,0\n",
			"# numpy\n0.0e+00 1.024e+03 5.0e+00\n7  0  9\n2 3 0",
			"\t1024\t5\t\n7\t\t9\t\n2\t3\t\t\n",
		},
		"3 [8 0 2048]": {"8,0,2KiB", "bytes\n8\n0\n2 KiB\n", "rank,bytes\n0,8\n1,0\n2,2048\n"},
	} {
		for _, text := range texts {
			table, err := Parse("m.csv", text)
			if err != nil {
				t.Errorf("%q: %v", text, err)
			} else if got := fmt.Sprintf("%d %d", table.Ranks, table.Sizes); got != want {
				t.Errorf("%q gives %s, want %s", text, got, want)
			}
		}
	}
}

func TestRefusals(t *testing.T) {
	for text, want := range map[string]string{
		"a,b\n": "no sizes", "1,2\n3\n": "m.csv:2", "5,2,3\n4,5,6\n": "2 rows of 3", "1,2\n3,x\n": "m.csv:2", "1,-2\n3,4": "m.csv:1", "1.000;2\n3;4": "thousands",
	} {
		if _, err := Parse("m.csv", text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v, want %q", text, err, want)
		}
	}
}
