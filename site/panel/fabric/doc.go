// Package fabric is the Fabric tab: the shape, faults and routing of the machine, and the means to break it.
package fabric

//go:generate go tool vugugen -skip-go-mod -skip-main
//go:generate gofmt -w .
