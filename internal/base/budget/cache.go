package budget

import (
	"math"
	"sync"

	"github.com/hashicorp/golang-lru/v2/simplelru"
)

// Cache keeps the values that were used last, up to a number of bytes. It is safe for concurrent use.
type Cache[K comparable, V any] struct {
	capacity int
	weigh    func(V) int

	mu      sync.Mutex
	entries *simplelru.LRU[K, V]
	weight  int
}

// NewCache returns an empty cache. weigh gives a value's bytes, which must not change.
func NewCache[K comparable, V any](capacity int, weigh func(V) int) *Cache[K, V] {
	c := &Cache[K, V]{capacity: capacity, weigh: weigh}
	c.entries, _ = simplelru.NewLRU(math.MaxInt, func(_ K, v V) { c.weight -= weigh(v) }) // fails only for a size below 1
	return c
}

// Get returns the value under a key, if it is still there.
func (c *Cache[K, V]) Get(key K) (V, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.entries.Get(key)
}

// Add keeps a value, unless it is larger than the whole cache.
func (c *Cache[K, V]) Add(key K, v V) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.entries.Remove(key)
	weight := c.weigh(v)
	if weight > c.capacity {
		return
	}
	c.entries.Add(key, v)
	c.weight += weight
	for c.weight > c.capacity {
		c.entries.RemoveOldest()
	}
}

// Remove forgets a key.
func (c *Cache[K, V]) Remove(key K) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.entries.Remove(key)
}
