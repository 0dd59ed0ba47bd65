package lsq

import (
	"math"
	"slices"
)

// noise is the least scatter assumed of measurements, however well they happen to fit.
const noise = 0.01

// Uncertainty says how well the data fix one parameter, when the other free ones may make up for it.
type Uncertainty struct {
	// Effect is the most by which a time changes for each unit of the parameter, as a fraction. At 0 the rest say nothing.
	Effect        float64
	StandardError float64 // may be infinite
	// ConfoundedWith is the free parameter most like it, if together they can make up for almost all of it; otherwise -1.
	ConfoundedWith int
}

// Uncertainty judges parameter k by the part of its effect that no other free parameter can produce.
func (p *Problem) Uncertainty(l Linear, k int) Uncertainty {
	u, own := Uncertainty{StandardError: math.Inf(1), ConfoundedWith: -1}, p.relativeSlopes(l, k)
	if norm(own) < 1e-6 {
		return u
	}
	u.Effect = max(slices.Max(own), -slices.Min(own))
	var others [][]float64
	likest, likeness := -1, 0.0
	for j, free := range p.Free {
		if other := p.relativeSlopes(l, j); free && j != k && norm(other) >= 1e-6 {
			others = append(others, other)
			if along := math.Abs(dot(own, other)) / norm(other); along > likeness {
				likest, likeness = j, along
			}
		}
	}
	residuals := make([]float64, len(l.Times))
	for i := range residuals {
		residuals[i] = p.residual(l.Times, i)
	}
	scatter := max(norm(residuals)/math.Sqrt(float64(max(len(residuals)-len(others)-1, 1))), noise)
	distinct := norm(remainder(own, basis(others)))
	if u.StandardError = scatter / distinct; distinct < 0.05*norm(own) {
		u.ConfoundedWith = likest
	}
	return u
}

// relativeSlopes returns the slopes of the residuals.
func (p *Problem) relativeSlopes(l Linear, k int) []float64 {
	slopes := make([]float64, len(l.Times))
	for i, slope := range l.Slopes[k] {
		slopes[i] = slope / p.positive(l.Times, i)
	}
	return slopes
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
