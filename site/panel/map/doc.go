// Package mappanel is the Map tab: the load on every link, for the whole run or over time.
package mappanel

//go:generate go tool vugugen -skip-go-mod -skip-main
//go:generate gofmt -w .
