package lsq

import (
	"math"
	"slices"
)

// noise is the least scatter assumed of measurements, however well they happen to fit.
const noise = 0.01

// Doubt says how well the data fix one parameter.
type Doubt struct {
	Idle bool // no residual depends on it
	// Spread is its standard error when the others are free to make up for it. It may be infinite.
	Spread float64
	// Twin is the parameter that best imitates it, if the others together imitate it almost wholly; otherwise -1.
	Twin int
}

// Doubts judges each parameter by the part of its effect that no other parameter can produce.
func Doubts(at Point, slopes [][]float64) []Doubt {
	scatter := max(math.Sqrt(dot(at.Residuals, at.Residuals)/float64(max(len(at.Residuals)-len(slopes), 1))), noise)
	doubts := make([]Doubt, len(slopes))
	for k, slope := range slopes {
		doubts[k] = Doubt{Idle: norm(slope) < 1e-6, Spread: math.Inf(1), Twin: -1}
		if doubts[k].Idle {
			continue
		}
		own := norm(remainder(slope, basis(slices.Delete(slices.Clone(slopes), k, k+1))))
		if own > 0 {
			doubts[k].Spread = scatter / own
		}
		if own < 0.05*norm(slope) {
			doubts[k].Twin = likest(slopes, k)
		}
	}
	return doubts
}

func norm(v []float64) float64 { return math.Sqrt(dot(v, v)) }

// basis returns orthonormal vectors that span the given ones.
func basis(vectors [][]float64) [][]float64 {
	var axes [][]float64
	for _, v := range vectors {
		rest := remainder(v, axes)
		if length := norm(rest); length > 1e-4*norm(v) && length > 1e-6 {
			for i := range rest {
				rest[i] /= length
			}
			axes = append(axes, rest)
		}
	}
	return axes
}

// remainder returns the part of v that is at right angles to all the axes.
func remainder(v []float64, axes [][]float64) []float64 {
	v = slices.Clone(v)
	for _, axis := range axes {
		along := dot(v, axis)
		for i := range v {
			v[i] -= float64(along * axis[i])
		}
	}
	return v
}

func likest(slopes [][]float64, k int) int {
	best, most := -1, 0.0
	for j, other := range slopes {
		if length := norm(other); j != k && length > 1e-6 {
			if likeness := math.Abs(dot(slopes[k], other)) / length; likeness > most {
				best, most = j, likeness
			}
		}
	}
	return best
}
