package local

import (
	"context"
	"net"
	"sync"
	"sync/atomic"
	"time"
)

// stall is how long a client may keep the server waiting while others need what it holds.
const stall = time.Second

// door is a listener that keeps only so many connections open. When it is full, the one whose client
// has kept it waiting longest makes way, so that neither idle nor stalled clients can shut others out.
type door struct {
	net.Listener
	// places has a token for each open connection.
	places chan struct{}
	shut   chan struct{}
	once   sync.Once

	mu        sync.Mutex
	callers   map[*caller]struct{}
	lastSweep time.Time
}

// caller is one connection of the door's.
type caller struct {
	net.Conn
	door *door
	// waitingSince is when the server began to wait for the client, in Unix nanoseconds. It is zero while the server is at work.
	waitingSince atomic.Int64
	// holdsRoom says that a part of its request's body has come, and is counted in the budget.
	holdsRoom atomic.Bool
}

func newDoor(listener net.Listener, places int) *door {
	return &door{Listener: listener, places: make(chan struct{}, places), shut: make(chan struct{}), callers: map[*caller]struct{}{}}
}

func (d *door) Accept() (net.Conn, error) {
	conn, err := d.Listener.Accept()
	if err != nil {
		return nil, err
	}
	if !d.takePlace() {
		_ = conn.Close()
		return nil, net.ErrClosed
	}
	c := &caller{Conn: conn, door: d}
	c.waitSince(time.Now())
	d.mu.Lock()
	defer d.mu.Unlock()
	d.callers[c] = struct{}{}
	return c, nil
}

// takePlace returns false if the door was shut first.
func (d *door) takePlace() bool {
	for {
		select {
		case d.places <- struct{}{}:
			return true
		default:
		}
		if longest := d.longestStalled(); longest != nil {
			_ = longest.Close()
			continue
		}
		select {
		case d.places <- struct{}{}:
			return true
		case <-d.shut:
			return false
		case <-time.After(stall / 10):
		}
	}
}

func (d *door) longestStalled() (longest *caller) {
	d.mu.Lock()
	defer d.mu.Unlock()
	now := time.Now()
	most := stall
	for c := range d.callers {
		if waited := c.waited(now); waited >= most {
			longest = c
			most = waited
		}
	}
	return longest
}

// cutOffStalledBodies ends the reading of the bodies that hold room and have stalled. Their requests get 503.
func (d *door) cutOffStalledBodies() {
	d.mu.Lock()
	defer d.mu.Unlock()
	now := time.Now()
	if now.Sub(d.lastSweep) < stall/10 {
		return
	}
	d.lastSweep = now
	for c := range d.callers {
		if c.holdsRoom.Load() && c.waited(now) >= stall {
			_ = c.SetReadDeadline(now) // it fails only for a connection that is closed
		}
	}
}

func (d *door) Close() error {
	d.once.Do(func() { close(d.shut) })
	return d.Listener.Close()
}

func (c *caller) Close() error {
	err := c.Conn.Close()
	d := c.door
	d.mu.Lock()
	defer d.mu.Unlock()
	if _, open := d.callers[c]; open {
		delete(d.callers, c)
		<-d.places
	}
	return err
}

func (c *caller) waitSince(t time.Time) { c.waitingSince.Store(t.UnixNano()) }

func (c *caller) work() { c.waitingSince.Store(0) }

func (c *caller) waited(now time.Time) time.Duration {
	since := c.waitingSince.Load()
	if since == 0 {
		return 0
	}
	return now.Sub(time.Unix(0, since))
}

type callerKey struct{}

// withCaller is the ConnContext of a server that listens on a door.
func withCaller(ctx context.Context, conn net.Conn) context.Context {
	return context.WithValue(ctx, callerKey{}, conn)
}
