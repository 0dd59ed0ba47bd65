// Package whole is the arithmetic on whole numbers that the standard library lacks.
package whole

// CeilDiv returns a/b rounded up, for a that is not negative and b above 0.
func CeilDiv(a, b int) int { return (a + b - 1) / b }

// Product multiplies sizes. The caller knows that the result fits.
func Product(sizes []int) int {
	n := 1
	for _, size := range sizes {
		n *= size
	}
	return n
}

// GCD returns the greatest common divisor.
func GCD(a, b int) int {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}
