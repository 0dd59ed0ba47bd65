// Package timeline is the Timeline tab: what each rank did when, and one rank's sends and receives.
package timeline

//go:generate go tool vugugen -skip-go-mod -skip-main
//go:generate gofmt -w .
