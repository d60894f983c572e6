// Package listeners lets one goroutine of a process listen under a name, and others interrupt its wait.
// That spares polling and repeated reads. What is stored stays right without it, since other processes cannot interrupt.
package listeners

import "sync"

// Set holds the names that are taken. The zero value is empty, and safe for concurrent use.
type Set struct {
	mu     sync.Mutex
	byName map[string]chan struct{}
}

// Listen takes the name. If another goroutine has it, that one is interrupted instead, and Listen returns nil.
func (s *Set) Listen(name string) (interrupts <-chan struct{}) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if listener, taken := s.byName[name]; taken {
		interrupt(listener)
		return nil
	}
	if s.byName == nil {
		s.byName = map[string]chan struct{}{}
	}
	s.byName[name] = make(chan struct{}, 1)
	return s.byName[name]
}

// Interrupt has the name's listener, if there is one, look again.
func (s *Set) Interrupt(name string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	interrupt(s.byName[name])
}

func interrupt(listener chan<- struct{}) {
	select {
	case listener <- struct{}{}:
	default:
	}
}

// Work listens under the name for as long as it works, and works again whenever an interrupt has come that the work
// has not seen. If another goroutine has the name, that one is interrupted instead, and Work returns at once.
func (s *Set) Work(name string, work func(interrupts <-chan struct{}) error) error {
	interrupts := s.Listen(name)
	if interrupts == nil {
		return nil
	}
	left := false
	defer func() {
		if !left {
			s.Leave(name) // after an error or a panic
		}
	}()
	for !left {
		if err := work(interrupts); err != nil {
			return err
		}
		left = s.tryLeave(name)
	}
	return nil
}

// tryLeave gives the name up, unless an interrupt has come that the listener has not seen. It says whether it did.
func (s *Set) tryLeave(name string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	select {
	case <-s.byName[name]:
		return false
	default:
		delete(s.byName, name)
		return true
	}
}

// Leave gives the name up.
func (s *Set) Leave(name string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.byName, name)
}
