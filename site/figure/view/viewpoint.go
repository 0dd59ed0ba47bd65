package view

import (
	"math"
	"strconv"
	"strings"

	"github.com/toruscope/toruscope/site/app"
	"github.com/toruscope/toruscope/site/figure"
)

// A figure's zoom and rotation are view state, so they travel in links. The value is the viewpoint's six numbers.
const viewpointSuffix = ".viewpoint"

func numbersOf(v *figure.Viewpoint) []*float64 {
	return []*float64{&v.X.Start, &v.X.Gain, &v.Y.Start, &v.Y.Gain, &v.Yaw, &v.Pitch}
}

// Viewpoint returns the viewpoint that is kept under a figure's name. A value that cannot be read shows the whole figure.
func Viewpoint(a *app.App, name string) (v figure.Viewpoint) {
	const largest = 1e6
	texts, numbers := strings.Split(a.View(name+viewpointSuffix), ","), numbersOf(&v)
	if len(texts) != len(numbers) {
		return v
	}
	for i, text := range texts {
		x, err := strconv.ParseFloat(text, 64)
		if err != nil || math.IsNaN(x) || math.Abs(x) > largest {
			return figure.Viewpoint{}
		}
		*numbers[i] = x
	}
	v.X.Gain, v.Y.Gain = max(v.X.Gain, 0), max(v.Y.Gain, 0)
	return v
}

// SetViewpoint keeps a viewpoint under a figure's name. The zero Viewpoint shows the whole figure.
func SetViewpoint(a *app.App, name string, v figure.Viewpoint) {
	var texts []string
	if v != (figure.Viewpoint{}) {
		for _, x := range numbersOf(&v) {
			texts = append(texts, strconv.FormatFloat(*x, 'g', 10, 64))
		}
	}
	a.SetView(name+viewpointSuffix, strings.Join(texts, ","))
}
