package budget

import (
	"math"
	"os"
	"runtime/debug"
	"strconv"
	"sync"

	"github.com/KimMachineGun/automemlimit/memlimit"
)

// Limits is what a process may use.
type Limits struct {
	// Heap is the bytes that Go may manage.
	Heap int
	// Files is the limit on file descriptors.
	Files int
}

// Enforce returns this process's limits, and holds the garbage collector to them.
// outside is the memory that Go does not count, such as the program's own code.
func Enforce(outside int) Limits {
	memory := memoryLimit()
	// Go's limit is a soft one, so a twentieth is left for going past it.
	heap := max(memory-memory/20-outside, memory/2)
	debug.SetMemoryLimit(int64(heap))
	return Limits{Heap: heap, Files: fileLimit()}
}

// memoryLimit is the least of GOMEMLIMIT and the memory of the cgroup, the Lambda function and the machine.
// It is read once, since Enforce overwrites Go's own limit.
var memoryLimit = sync.OnceValue(func() int {
	limit := min(uint64(debug.SetMemoryLimit(-1)), math.MaxInt)
	for _, provider := range []memlimit.Provider{memlimit.FromCgroup, fromLambda, memlimit.FromSystem} {
		if bytes, err := provider(); err == nil {
			limit = min(limit, bytes)
		}
	}
	return int(limit)
})

func fromLambda() (uint64, error) {
	megabytes, err := strconv.ParseUint(os.Getenv("AWS_LAMBDA_FUNCTION_MEMORY_SIZE"), 10, 32)
	return megabytes << 20, err
}
