//go:build unix

package budget

import "syscall"

// mostFiles stands in for a limit that is higher, or none.
const mostFiles = 1 << 20

func fileLimit() int {
	limit := syscall.Rlimit{Cur: mostFiles}
	_ = syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit) // it fails only for an unknown resource
	return int(min(limit.Cur, mostFiles))
}
