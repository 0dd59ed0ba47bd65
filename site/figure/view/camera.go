package view

import (
	"math"
	"strconv"
	"strings"

	"github.com/toruscope/toruscope/site/app"
	"github.com/toruscope/toruscope/site/figure"
)

// A figure's zoom and rotation are view state, so they travel in links. The value is the camera's six numbers.
const cameraSuffix = ".camera"

func numbersOf(c *figure.Camera) []*float64 {
	return []*float64{&c.X.Start, &c.X.Gain, &c.Y.Start, &c.Y.Gain, &c.Yaw, &c.Pitch}
}

// Camera returns the point of view that is kept under a figure's name. A value that cannot be read shows the whole figure.
func Camera(a *app.App, name string) (c figure.Camera) {
	const largest = 1e6
	texts, numbers := strings.Split(a.View(name+cameraSuffix), ","), numbersOf(&c)
	if len(texts) != len(numbers) {
		return c
	}
	for i, text := range texts {
		x, err := strconv.ParseFloat(text, 64)
		if err != nil || math.IsNaN(x) || math.Abs(x) > largest {
			return figure.Camera{}
		}
		*numbers[i] = x
	}
	c.X.Gain, c.Y.Gain = max(c.X.Gain, 0), max(c.Y.Gain, 0)
	return c
}

// SetCamera keeps a point of view under a figure's name. The zero Camera shows the whole figure.
func SetCamera(a *app.App, name string, c figure.Camera) {
	var texts []string
	if c != (figure.Camera{}) {
		for _, x := range numbersOf(&c) {
			texts = append(texts, strconv.FormatFloat(*x, 'g', 10, 64))
		}
	}
	a.SetView(name+cameraSuffix, strings.Join(texts, ","))
}
