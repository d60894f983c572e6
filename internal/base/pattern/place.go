package pattern

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// place is where in a pattern the compiler is.
type place struct {
	// path is as in Error.
	path []string
	// names lead to the event's field that is meant there. Unlike path they
	// leave out $or, and split keys at their dots.
	names []string
}

func (p place) key(key string) place {
	return place{append(slices.Clip(p.path), key), p.names}
}

func (p place) item(index int) place { return p.key(strconv.Itoa(index)) }

func (p place) field(key string) place {
	return place{p.key(key).path, slices.Concat(p.names, strings.Split(key, "."))}
}

func (p place) errorf(format string, args ...any) error {
	return &Error{Path: p.path, Message: fmt.Sprintf(format, args...)}
}
