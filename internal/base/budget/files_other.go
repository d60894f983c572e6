//go:build !unix

package budget

// fileLimit is the number of ports that Windows has for outgoing connections. It sets no limit on descriptors.
func fileLimit() int { return 16_384 }
