// Package budget shares a process's memory and connections out among its work.
//
// Work draws on a pool before it takes the memory, and waits its turn if there is no room. Each pool is
// free of deadlock by itself (see Pool), and work that holds room in one pool waits only for those
// that come later in Budget, so that together they are too.
package budget

import "runtime"

// What one open connection takes: its goroutines, its buffers and TLS.
const (
	outboundBytes = 48 << 10
	inboundBytes  = 32 << 10
)

const (
	maxInbound = 10_000
	maxIdle    = 512
	// storeFiles is what the local store may keep open, with a few for everything else.
	storeFiles = 1100
	// More room for data than this would only let more work wait for the same processors.
	usefulHeap       = 1 << 30
	usefulHeapPerCPU = 256 << 20
)

// What a claim may use without drawing on its pool, so that small work never waits. A connection's bytes allow for it.
const (
	bodyAllowance     = 4 << 10
	transferAllowance = 32 << 10
	workAllowance     = 128 << 10
)

// Budget is one process's.
type Budget struct {
	// Bodies is the bytes of the requests that are arriving or being answered.
	Bodies *Pool
	// Attempts counts attempts in flight, each of which may have a connection.
	Attempts *Pool
	// Transfers is the bytes of those attempts' requests, and of their replies until they are stored.
	Transfers *Pool
	// Work is the bytes of evaluations, and of the data that a worker or a request has decoded.
	Work *Pool

	// Caches is the bytes of all caches together.
	Caches int
	// Inbound is how many connections callers may have open, and Idle how many a transport keeps for later.
	Inbound, Idle int
}

// ForServer divides the limits of a process that has the store's files open, and accepts connections.
func ForServer(limits Limits) *Budget {
	sockets := limits.Files - min(storeFiles, limits.Files/3)
	b := divide(limits.Heap, sockets/2)
	b.Inbound = min(sockets/2, limits.Heap/6/inboundBytes, maxInbound)
	return b
}

// ForFunction divides the limits of a Lambda function, which keeps a few connections to AWS.
func ForFunction(limits Limits) *Budget {
	return divide(limits.Heap, limits.Files*7/8)
}

// divide leaves much of the heap to garbage, and to the one claim that each pool lets go past its capacity.
func divide(heap, outbound int) *Budget {
	data := min(heap, max(usefulHeap, usefulHeapPerCPU*runtime.GOMAXPROCS(0)))
	return &Budget{
		Bodies:    NewPool(data/8, bodyAllowance),
		Attempts:  NewPool(min(outbound*3/4, heap/6/outboundBytes), 0),
		Transfers: NewPool(data/8, transferAllowance),
		Work:      NewPool(data/8, workAllowance),
		Caches:    data / 6,
		Idle:      min(outbound/8, maxIdle),
	}
}
